// Loading dsh's page is the dearest step of most browser tests. Outside the contract suite, the runner therefore switches
// off the panels of dsh 0.2.1 that the bundle never meets, and compression. That saves two fifths of each load.

export const isLean = Boolean(process.env.PROMPTLAB_LEAN)

const PANELS = `settings-account plugin-manager settings-plugin-inventory settings-plugins settings-shell settings-agent-loop
  settings-subagent settings-web-search settings-session-log schedule sidebar-documentpreview sidebar-terminal
  sidebar-files cordis deliverables workflow-run jobs goal subagent open-in-app`

/** Rows for dsh's patch. */
export const UNMET_PANELS = PANELS.split(/\s+/).map((name) => ({ id: `ui-${name}`, disabled: true }))
