// Brings a step into view in dsh's Chat. dsh has no call for that, so this goes by the keys on its rows.
import { STEP_KEY } from './answered-step.ts'
import { boundSession } from './session.ts'
import { selectTab } from './slots.tsx'

/** A session's history comes in pages, newest first. */
interface Paged {
  getSnapshot(): { hasMore?: boolean }
  loadOlder(): Promise<unknown>
}

const CHAT_LABELS = ['Chat', '对话']
/** For how many frames Chat is given time to draw, and then to settle: it opens folds and restores its own scroll. */
const DRAW_FRAMES = 60
const SETTLE_FRAMES = 30
const FLASH_MS = 2000

const nextFrame = () => new Promise(requestAnimationFrame)
const rows = () => [...document.querySelectorAll<HTMLElement>('[data-chat-anchor-key][data-chat-flow-kind]')]
const keyOf = (row: HTMLElement) => row.dataset.chatAnchorKey!

/** Below 0 for a row of an earlier step, 0 for the step's own, and NaN for a row that is no step's. */
function compareStep(row: HTMLElement, turn: number, step: number): number {
  const [, rowTurn, rowStep] = STEP_KEY.exec(keyOf(row)) ?? []
  return Number(rowTurn) - turn || Number(rowStep) - step
}

/** Opens the folds around a row, by the event with which the browser's own search does. */
function unfold(row: HTMLElement): void {
  for (let fold = row.closest('[hidden]'); fold; fold = fold.parentElement!.closest('[hidden]')) {
    fold.dispatchEvent(new Event('beforematch', { bubbles: true }))
  }
}

async function reveal(find: () => HTMLElement | undefined): Promise<void> {
  // dsh keeps to the end of the conversation until it sees that the reader means to scroll.
  find()?.dispatchEvent(new WheelEvent('wheel', { bubbles: true, deltaY: -1 }))
  for (let frame = 0; frame < SETTLE_FRAMES; frame++) {
    const row = find()
    if (!row) return
    unfold(row)
    row.scrollIntoView({ block: row.offsetHeight > innerHeight / 2 ? 'start' : 'center' })
    await nextFrame()
  }
  const backgroundColor = ['var(--dsw-alias-state-business-tertiary)', 'transparent']
  find()?.animate({ backgroundColor }, { duration: FLASH_MS, easing: 'ease-in' })
}

/**
 * `callId` is the step's first tool call, which is its only row if it wrote no text. For a step that has no row, such
 * as one that failed, the end of its turn is shown.
 */
export async function showInChat(sessionId: string, turn: number, step: number, callId?: string): Promise<void> {
  if (!CHAT_LABELS.some(selectTab)) return
  const session = boundSession(sessionId) as unknown as Paged
  const own = () => rows().find((row) => compareStep(row, turn, step) === 0)
  const call = () => rows().find((row) => callId !== undefined && keyOf(row).endsWith(`tool-call${callId}`))
  const hasEarlier = () => rows().some((row) => compareStep(row, turn, step) < 0)
  const turnEnd = () => document.querySelector<HTMLElement>(`[data-turn-tail="${turn}"]`) ?? undefined

  for (let shown = 0; ; await session.loadOlder()) {
    for (let frame = 0; frame < DRAW_FRAMES && rows().length === shown; frame++) await nextFrame()
    // No new row means that the page could not be loaded, or that the user has gone elsewhere.
    if (rows().length <= shown) break
    shown = rows().length
    if (own() || call() || hasEarlier() || !session.getSnapshot().hasMore) break
  }
  await reveal(() => own() ?? call() ?? turnEnd())
}
