import { createSignal } from 'solid-js'
import type { Position } from '../../../src/core/request/attempts.ts'

/** The attempt that wrote a message, or else the one at a position. */
export interface RerunTarget extends Position {
  sessionId: string
  messageId?: string
}

// Written also when the feature goes off, which happens under an owner.
const [rerunTarget, setRerunTarget] = createSignal<RerunTarget | undefined>(undefined, { ownedWrite: true })
export { rerunTarget }

/** A second press while the dialog is on its way changes nothing. */
export const openRerun = (target: RerunTarget): void => void setRerunTarget((open) => open ?? target)

export const closeRerun = (): void => void setRerunTarget(undefined)
