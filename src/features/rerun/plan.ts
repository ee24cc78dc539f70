// What a variant would change and cost, before anything is sent.
import { errorMessage } from '../../core/error-message.ts'
import { diffRows } from '../../core/request/diff.ts'
import { tokensOf } from '../../core/request/parts.ts'
import type { RequestRow } from '../../core/request/rows.ts'
import { type EditableRequest, sharedPrefixTokens } from '../../core/trial/editable.ts'
import type { Scope } from '../../harness/scope.ts'
import type { Variant, VariantPlan } from './routes.ts'
import { sendableVariant } from './senders.ts'
import type { OpenedAttempt } from './subject.ts'

const ROW_LENGTH = 1200
/** How much of a long row is shown before its first changed character. */
const LEAD_LENGTH = 200

/** A long row is cut to the stretch in which its change starts. */
function shortened(row: RequestRow): RequestRow {
  if (row.text.length <= ROW_LENGTH) return row
  const from = Math.max(0, (row.focus?.[0] ?? 0) - LEAD_LENGTH)
  const [before, after] = [from > 0 ? '…' : '', from + ROW_LENGTH < row.text.length ? '…' : '']
  const moved = (offset: number) => Math.min(offset - from, ROW_LENGTH) + before.length
  const text = before + row.text.slice(from, from + ROW_LENGTH).toWellFormed() + after
  return { ...row, text, focus: row.focus && [moved(row.focus[0]), moved(row.focus[1])] }
}

/** What each part is known by, whatever was edited in it. */
function partKeys(request: EditableRequest): string[] {
  const messages = request.kind === 'chat' ? request.neutral.messages.values() : undefined
  return request.parts.map(({ section, label }) =>
    section === 'messages' ? `message ${messages?.next().value?.id}` : `${label.role} ${label.name}`,
  )
}

function goneParts(original: EditableRequest, edited: EditableRequest): number[] {
  const kept = new Set(partKeys(edited))
  return partKeys(original).flatMap((key, part) => (kept.has(key) ? [] : part))
}

export async function planVariant(
  scope: Scope,
  opened: OpenedAttempt,
  variant: Omit<Variant, 'name'>,
): Promise<VariantPlan> {
  const original = opened.request
  try {
    const { request, host, efforts } = await sendableVariant(scope, opened, variant)
    return {
      tokens: tokensOf(request.parts),
      sharedTokens: sharedPrefixTokens(original, request),
      host,
      efforts,
      goneParts: goneParts(original, request),
      diff: diffRows(original.parts, request.parts).map(shortened),
    }
  } catch (error) {
    const tokens = tokensOf(original.parts)
    return { problem: errorMessage(error), tokens, sharedTokens: 0, efforts: [], goneParts: [], diff: [] }
  }
}
