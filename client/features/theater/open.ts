import { createSignal } from 'solid-js'
import type { Position } from '../../../src/core/request/attempts.ts'

/** The attempt that another view has asked the Theater to show, until the tab has done so. */
export const [wantedAttempt, setWantedAttempt] = createSignal<(Position & { sessionId: string }) | undefined>(
  undefined,
  {
    ownedWrite: true,
  },
)
