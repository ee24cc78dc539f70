/** Matches the keys of an attempt's rows in dsh's Chat, and captures the turn and the step. */
export const STEP_KEY = /assistant-step(\d+):(\d+)/

/** The step of the answer that `icon` stands under. dsh hands its slot only a message id, but its rows name their step. */
export function answeredStep(icon: Element): { turn: number; step?: number } {
  const turn = Number(icon.closest<HTMLElement>('[data-turn-tail]')!.dataset.turnTail)
  const rows = document.querySelectorAll<HTMLElement>(`[data-chat-anchor-key*="assistant-step${turn}:"]`)
  const step = STEP_KEY.exec(rows[rows.length - 1]?.dataset.chatAnchorKey ?? '')?.[2]
  return { turn, step: step ? Number(step) : undefined }
}
