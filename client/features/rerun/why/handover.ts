// What Why passes to Rerun when a cause is opened there.
import { createSignal } from 'solid-js'
import type { RequestEdit } from '../../../../src/core/trial/edit.ts'
import type { NamedOutcome } from '../../../../src/core/trial/outcome.ts'
import type { ShownCause } from '../../../../src/features/rerun/why/routes.ts'
import { asShown } from '../typed-edit.ts'

export interface Handover {
  outcome: NamedOutcome
  /** Of the variant that Rerun opens with. */
  edits: RequestEdit[]
  /** Its part is then found and opened, with its text selected. */
  toReword?: ShownCause
}

// Cleared also when the dialog closes, which happens under an owner.
export const [handover, setHandover] = createSignal<Handover | undefined>(undefined, { ownedWrite: true })

const SEARCH_LENGTH = 80

/** What finds the part that is to be reworded, or else every part. */
export const searchToReword = (): string =>
  handover()
    ?.toReword?.text.split(/[\r\n]/)[0]
    .slice(0, SEARCH_LENGTH) ?? ''

export function partsToReword(): number[] {
  const cause = handover()?.toReword
  return cause ? [cause.part] : []
}

/** A row that is drawn anew, as after scrolling or a search, must not take the focus a second time. */
const selected = new WeakSet<Handover>()

/** Selects the cause if `area` holds the text that it is in. */
export function selectToReword(area: HTMLTextAreaElement, { part, passage }: { part: number; passage: number }): void {
  const cause = handover()?.toReword
  if (cause?.part !== part || cause.passage !== passage || selected.has(handover()!)) return
  selected.add(handover()!)
  const text = asShown(cause.text)
  // The area has its text and its place in the page only after this call.
  requestAnimationFrame(() => {
    const from = area.value.indexOf(text)
    if (from < 0) return
    area.setSelectionRange(from, from + text.length)
    area.focus()
  })
}
