// What dsh's composer holds, and how to write to it.
import { type Accessor, createMemo } from 'solid-js'
import { commonPrefixLength } from '../../src/core/text.ts'
import { dsh, watch } from './dsh.ts'
import { boundSession, type InputState, type Session } from './session.ts'

type InsertText = (text: string, span: { start: number; end: number; draftRev: number }) => boolean

/** The part of the draft that a reference, such as `@session`, stands for. */
interface Chip {
  offset: number
  length: number
}

/** The session's input model. */
interface InputModel {
  state: { getSnapshot(): { draft: string; draftRev: number; occurrences: readonly Chip[] } }
  /** The Lexical editor, from dsh 0.1.5 on. */
  editor?: { focus(): void }
  insertText: InsertText
  /** From dsh 0.2.1 on, `insertText` is here too, and there it always makes an undo step. */
  actions: { insertText?: InsertText }
}

export function inputModel(sessionId: string): InputModel | undefined {
  const binding = dsh.sessions.binding(sessionId)
  return binding && dsh.get<{ input: { for(ctx: unknown): InputModel } }>('conversation')?.input.for(binding.ctx)
}

/** Where `offset` of the draft is for `insertText`, to which a chip is one character. */
function spanOffset(offset: number, chips: readonly Chip[]): number {
  return chips.reduce((at, chip) => (chip.offset < offset ? at - chip.length + 1 : at), offset)
}

/** Makes `text` the draft in one step that Ctrl+Z undoes. The start that the two share is not touched, nor its chips. */
export function writeDraft(session: Session, text: string): void {
  const model = inputModel(session.id)
  // With Lexical, `setDraft` would join the previous undo step, so the text is inserted instead.
  if (model?.editor) {
    const { draft, draftRev, occurrences } = model.state.getSnapshot()
    const shared = commonPrefixLength(draft, text)
    const kept = occurrences.find(({ offset, length }) => offset < shared && shared < offset + length)?.offset ?? shared
    const [start, end] = [kept, draft.length].map((offset) => spanOffset(offset, occurrences))
    const insertText = model.actions.insertText ?? model.insertText.bind(model)
    if (insertText(text.slice(kept), { start, end, draftRev })) return
  }
  session.setDraft(text)
}

/** How many of the user's messages wait. dsh 0.1.0 also queues context for the model, which is not counted. */
export function queuedCount({ queue }: InputState): number {
  return queue.filter((item) => (item as { placement?: string }).placement !== 'context').length
}

/** Whether the composer holds nothing but its draft: no attachment, queued message, command or send in progress. */
export function holdsOnlyText(input: InputState): boolean {
  const attachments = input.attachmentIds ?? input.imageIds ?? []
  return input.phase === 'plain' && queuedCount(input) === 0 && attachments.length === 0
}

/**
 * dsh 0.1.0 keeps the draft until the host has taken it, and 0.1.5 and 0.2.1 clear it at once. Read, not run: a later
 * 0.2 keeps it again, in the phase `sending`.
 */
export const isSending = ({ phase }: InputState): boolean => phase === 'submitting' || phase === 'sending'

export function watchPlanMode(sessionId: string): Accessor<boolean> {
  return watch(boundSession(sessionId).projections.faceOf('plan'), (value) => {
    const plan = value as { active: boolean; pending: boolean } | undefined
    // `pending` means that plan mode is about to be switched, which counts as done.
    return Boolean(plan?.active) !== Boolean(plan?.pending)
  })
}

/** How many turns have finished a step. Undefined while the session loads, when dsh has only a cached figure. */
export function watchTurnCount(sessionId: string): Accessor<number | undefined> {
  const session = boundSession(sessionId)
  const isLoading = watch(session, (state) => 'openState' in state && state.openState !== 'open')
  const turns = watch(
    session.projections.faceOf('sessionStats'),
    (stats) => (stats as { turns: number } | undefined)?.turns,
  )
  return createMemo(() => (isLoading() ? undefined : turns()))
}
