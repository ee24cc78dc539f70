// The attempt that is rerun: its request, and that request's parts as the page lists them.
import type { Position } from '../../core/request/attempts.ts'
import { numbered, type Part, wholeText } from '../../core/request/parts.ts'
import type { RebuiltRequest } from '../../core/request/rebuild.ts'
import { headOf } from '../../core/request/rows.ts'
import { select } from '../../core/request/select.ts'
import { type EditableRequest, editableRequest } from '../../core/trial/editable.ts'
import { readSession } from '../../harness/read-session.ts'
import { readTemplate } from '../../harness/read-template.ts'
import type { Scope } from '../../harness/scope.ts'
import { RouteError } from '../../wire/route.ts'
import { type PartRow, PARTS_PER_PAGE } from './routes.ts'

export interface OpenedAttempt {
  rebuilt: RebuiltRequest
  request: EditableRequest
}

const EXCERPT_LENGTH = 200
/** How much of an excerpt comes before a match. */
const LEAD_LENGTH = 20

export async function readAttempt(
  scope: Scope,
  { sessionId, messageId, ...numbers }: Position & { sessionId: string; messageId?: string },
): Promise<OpenedAttempt> {
  const log = await readSession(scope.sessions, sessionId)
  const position = messageId === undefined ? numbers : log.attempts.find(({ message }) => message?.id === messageId)
  if (!position) throw new RouteError(404, 'unknown-request', 'No model call of this session wrote that message.')
  const { turn, step, attempt } = position
  const rebuilt = select(log, { turn, step, attempt }, readTemplate(scope)).rebuilt
  return { rebuilt, request: editableRequest(rebuilt) }
}

const searchedText = (part: Part): string => `${wholeText(part)}\n${part.label.name ?? ''}`.toLowerCase()

function excerptOf(part: Part, sought: string): string {
  const text = part.passages.map(({ name, text }) => (name ? `${name} ${text}` : text)).join(' ')
  const from = sought ? Math.max(0, text.toLowerCase().indexOf(sought) - LEAD_LENGTH) : 0
  return `${from > 0 ? '…' : ''}${text.slice(from, from + EXCERPT_LENGTH).toWellFormed()}`
}

export function pageOfParts(
  parts: Part[],
  { search, from: wanted }: { search: string; from?: number },
): { count: number; from: number; rows: PartRow[] } {
  const sought = search.toLowerCase()
  const found = [...parts.keys()].filter((part) => !sought || searchedText(parts[part]).includes(sought))
  const from = wanted ?? Math.max(0, found.length - PARTS_PER_PAGE)
  const numbers = numbered(parts)
  const rows = found
    .slice(from, from + PARTS_PER_PAGE)
    .map((part) => ({ part, head: headOf(parts[part], numbers[part]), excerpt: excerptOf(parts[part], sought) }))
  return { count: found.length, from, rows }
}
