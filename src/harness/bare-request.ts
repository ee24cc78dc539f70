// What a preset's row does to keep dsh's agent machinery out of its sessions' requests.
import { type Context, requireService } from './context.ts'
import type { PresetRow } from './modes.ts'
import type { ServiceName } from './services.ts'

interface SystemPrompt {
  section(section: { name: string; order: number; text: string; complete: true }): unknown
  context(context: { name: string; order: number; text: string }): unknown
  variable(name: string, provide: () => string): unknown
  suppressRuntimeContext(): unknown
}

interface Tools {
  restrict(filter: { allow: string[] }): unknown
  guard(refusal: () => string): unknown
}

/** The services that `replaceSystemPrompt` and `removeTools` need. */
export const BARE_REQUEST_SERVICES: ServiceName[] = ['systemPrompt', 'tools']

/**
 * A mode that calls `removeTools` also needs this row. Under `DSH_TOOLS_MODE=ptc` (`code` on dsh 0.1.0), dsh offers
 * `run_code` despite any restriction.
 */
export const NATIVE_TOOLS_ROW: PresetRow = {
  id: 'tool-presentation',
  name: '@deepseek-ai/dsh-agent-tool-presentation',
  config: { mode: 'native' },
}

/** Makes `text` the whole system prompt, read anew for each step, and drops dsh's runtime context. */
export function replaceSystemPrompt(ctx: Context, text: () => string): void {
  ctx.inject(['systemPrompt'], (child) => {
    const systemPrompt = requireService<SystemPrompt>(child, 'systemPrompt')
    // dsh reads a section as a template and refuses unknown braces in it. It inserts a variable's value as it is.
    systemPrompt.variable('promptlab_system', text)
    systemPrompt.section({ name: 'promptlab:system', order: 0, text: '{{promptlab_system}}', complete: true })
    systemPrompt.suppressRuntimeContext()
    // dsh 0.2.1 sends the working directory even with the runtime context off. An empty entry of the same name replaces
    // it.
    systemPrompt.context({ name: 'working-directory:current', order: 0, text: '' })
  })
}

/** No tool is offered and none can run, whenever and wherever it was registered. */
export function removeTools(ctx: Context): void {
  ctx.inject(['tools'], (child) => {
    const tools = requireService<Tools>(child, 'tools')
    tools.restrict({ allow: [] })
    tools.guard(() => 'This mode has no tools.')
  })
  // A restriction does not hide a tool that a plugin registers on the agent itself.
  ctx.on(
    'system-prompt/assemble',
    async (_assembly: unknown, _context: unknown, next: () => Promise<object>) => {
      const assembly = await next()
      // From dsh 0.2.1-rc.3 on, an assembly has no tools. That is from dsh's guides, and has not been run.
      return 'tools' in assembly ? { ...assembly, tools: [] } : assembly
    },
    { prepend: true },
  )
}
