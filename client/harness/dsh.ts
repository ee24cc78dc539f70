import { type Accessor, createSignal, onCleanup } from 'solid-js'

export interface Source<Value> {
  getSnapshot(): Value
  subscribe(listener: () => void): () => void
}

export interface SlotOptions {
  id?: string
  order?: number
  priority?: number
  label?: () => string
  select?: (owner: { session?: { sessionId: string } }) => object | null
}

export interface SessionRow {
  id: string
  displayTitle?: string
  blank?: boolean
  updatedAt?: number
  agentPreset?: string
  projectionValues?: { agentPreset?: string }
}

type Result = { ok: true } | { ok: false; error: { message: string } }

export interface BoundSession extends Source<{ blank: boolean; running: boolean }> {
  projections: { faceOf(key: string): Source<unknown> }
  cancel(): Promise<Result>
}

/** The part of dsh's browser context that the bundle uses. */
export interface ClientContext {
  slots: {
    inject(slot: string, register: () => () => void): () => void
    register(options: SlotOptions & { name: string }, component: (props: never) => unknown): () => void
  }
  sessions: {
    list: Source<{ byId: Record<string, SessionRow | undefined> }>
    binding(id: string): { session: BoundSession; ctx: unknown } | undefined
  }
  locale: Source<{ active: string }>
  get<Service>(name: string): Service | undefined
  effect(setUp: () => () => void): void
}

/** Set once by `connect`, before any view mounts. */
export let dsh: ClientContext

export function connect(ctx: ClientContext): void {
  dsh = ctx
}

/** One value of a dsh store as a signal, for as long as the current owner lives. */
export function watch<Snapshot, Value>(source: Source<Snapshot>, pick: (snapshot: Snapshot) => Value): Accessor<Value> {
  // dsh may notify from within a call that one of our views makes as it mounts.
  const [value, setValue] = createSignal(pick(source.getSnapshot()) as Exclude<Value, Function>, { ownedWrite: true })
  onCleanup(source.subscribe(() => setValue(() => pick(source.getSnapshot()))))
  return value
}
