// A request as JSON to copy, download or print, with its secrets masked unless the user asked otherwise.
import locale from '../../../locale/en.json' with { type: 'json' }
import { type Masker, maskerOf } from '../redact/index.ts'
import { unicodeEscape } from '../text.ts'
import type { AttemptNumbers } from './attempts.ts'
import { type Extension, extensionsOf, type RawEvent, withoutEventData, withValues } from './extensions.ts'
import type { Layout } from './layouts/proven.ts'
import { type RequestNote, requestNotes } from './notes.ts'
import { bodyOf, neutralBody, type RebuiltRequest } from './rebuild.ts'
import type { Selection } from './select.ts'

export interface RequestAnswer extends Partial<AttemptNumbers> {
  sessionId: string
  layout: Layout
  masked: boolean
  notes: { code: RequestNote; message: string }[]
  body: object
  /** What dsh added to the body, which is no part of the prompt. */
  extensions: Extension[]
}

const FILE_FORMAT = 1

/** JSON leaves these as they are, and a terminal may obey them: DEL, the C1 controls and the bidirectional ones. */
const UNSAFE_IN_TERMINAL = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g

/** Indented JSON that is safe to print and to paste. */
export function printJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(UNSAFE_IN_TERMINAL, unicodeEscape)
}

export const noteText = (note: RequestNote): string => locale.preview[`note.${note}`]

/**
 * A masker for `texts`, which come from a request. It also knows the secrets in the rest of the request and in all
 * earlier messages, since one part, or a summary, can repeat a secret without its label.
 */
export function requestMasker({ log, attempt, isNext, request, completion }: RebuiltRequest, texts: unknown): Masker {
  const earlier = log.entries.flatMap((entry) =>
    entry.kind === 'message' && (isNext || entry.seq < attempt.seq) ? [entry.message.content] : [],
  )
  return maskerOf([texts, request.system, request.tools, completion?.body, earlier])
}

function maskedBody<Body>(rebuilt: RebuiltRequest, body: Body, masked: boolean): Body {
  return masked ? requestMasker(rebuilt, body).redactJson(body) : body
}

/** Without the log's raw `events`, the fields are named but have no value. */
export function exportedExtensions(
  rebuilt: RebuiltRequest,
  masked: boolean,
  events?: readonly RawEvent[],
): Extension[] {
  const extensions = events ? withValues(extensionsOf(rebuilt), rebuilt.log, events) : extensionsOf(rebuilt)
  return masked ? extensions.map(withoutEventData) : extensions
}

export function requestAnswer(
  { rebuilt, layout }: Selection,
  masked: boolean,
  events?: readonly RawEvent[],
): RequestAnswer {
  const { turn, step, attempt } = rebuilt.attempt
  return {
    sessionId: rebuilt.log.header.id,
    ...(!rebuilt.isNext && { turn, step, attempt }),
    layout,
    masked,
    notes: requestNotes(rebuilt, layout).map((code) => ({ code, message: noteText(code) })),
    body: maskedBody(rebuilt, bodyOf(rebuilt, layout), masked),
    extensions: exportedExtensions(rebuilt, masked, events),
  }
}

/** The download: the neutral request, and the body too if it is in another layout. */
export function requestFile(selection: Selection, masked: boolean, events?: readonly RawEvent[]): object {
  const { body, ...about } = requestAnswer(selection, masked, events)
  if (selection.layout === 'neutral') return { format: FILE_FORMAT, ...about, ...body }
  const neutral = maskedBody(selection.rebuilt, neutralBody(selection.rebuilt), masked)
  return { format: FILE_FORMAT, ...about, ...neutral, body }
}
