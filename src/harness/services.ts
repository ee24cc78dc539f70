// Every service and event of dsh that the host uses. `Context` accepts no other name, so when dsh renames one, change it
// here and the compiler lists the files to follow, all of them in this folder. While an older release still has the old
// name, keep both and test for the new one first.

export type ServiceName =
  /** The model of a session that has picked none. */
  | 'agentDefaultModel'
  /** The modes. */
  | 'agentPresets'
  /** The agent of each open session. */
  | 'agents'
  /** On dsh 0.1.0, the way to prompt a session and to ask for its model. */
  | 'apiProxy'
  /** HTTP routes, behind dsh's own guard. */
  | 'connection'
  | 'credentials'
  | 'dshHomePath'
  /** Environment variables, those of `.env` files included. */
  | 'launchEnvironment'
  /** Providers, adapters and model calls. */
  | 'llm'
  /** From dsh 0.1.5 on, the way to prompt a session. */
  | 'sessionController'
  /** The stored session logs. */
  | 'sessionPersistence'
  /** The title and last prompt of a stored session. */
  | 'sessionProjectionCache'
  /** The title and last prompt of an open session. */
  | 'sessionProjections'
  /** Lists sessions, and from dsh 0.1.5 on reads them. */
  | 'sessionQuery'
  /** The sessions that are open in this process. */
  | 'sessions'
  /** The providers' settings, which hold their URLs. */
  | 'settings'
  /** Also named, with `loader`, in an expression in `skills.ts`, where the compiler does not see it. */
  | 'skills'
  | 'systemPrompt'
  | 'tools'
  /** On dsh 0.1.0, HTTP routes without a guard. */
  | 'webServer'
  | 'workingDirectory'
  /** Which sessions are archived. */
  | 'workspaceRegistry'
  /** Our own services, through which a mode's row finds its feature. */
  | `promptlab:${string}`

export type EventName =
  | 'agent/assistant-stream'
  | 'agent/created'
  | 'agent/inbox/claimed'
  | 'agent/pre-step'
  | 'agent/request'
  | 'agent/status'
  | 'llm/adapters-updated'
  | 'llm/stream'
  | 'session/created'
  | 'session/event'
  | 'settings/document-updated'
  | 'system-prompt/assemble'
