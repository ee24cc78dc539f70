import type { Accessor } from 'solid-js'
import { type BoundSession, dsh, type SessionRow, watch } from './dsh.ts'

/** dsh's own composer. Attachments are `imageIds` on dsh 0.1.0 and `attachmentIds` later. */
export interface InputState {
  draft: string
  phase: string
  queue: readonly unknown[]
  imageIds?: readonly unknown[]
  attachmentIds?: readonly unknown[]
}

/** The session that a view is shown for. */
export interface Session {
  id: string
  mode: Accessor<string | undefined>
  title: Accessor<string>
  /** True until the first prompt. */
  blank: Accessor<boolean>
  running: Accessor<boolean>
  input: Accessor<InputState | undefined>
  setDraft(text: string): void
}

export const modeOfRow = (row: SessionRow | undefined): string | undefined =>
  row?.projectionValues?.agentPreset ?? row?.agentPreset

export function boundSession(id: string): BoundSession {
  const binding = dsh.sessions.binding(id)
  if (!binding) throw new Error(`The session "${id}" is not open.`)
  return binding.session
}

export function watchSession(id: string, composer: Pick<Session, 'input' | 'setDraft'>): Session {
  const bound = boundSession(id)
  return {
    id,
    mode: watch(dsh.sessions.list, ({ byId }) => modeOfRow(byId[id])),
    title: watch(dsh.sessions.list, ({ byId }) => byId[id]?.displayTitle ?? id),
    blank: watch(bound, ({ blank }) => blank),
    running: watch(bound, ({ running }) => running),
    ...composer,
  }
}

export async function cancelTurn(sessionId: string): Promise<void> {
  const result = await boundSession(sessionId).cancel()
  if (!result.ok) throw new Error(result.error.message)
}
