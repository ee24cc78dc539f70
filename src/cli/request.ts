import locale from '../../locale/en.json' with { type: 'json' }
import { readSection } from '../config.ts'
import type { SessionHeader } from '../core/log/index.ts'
import type { EventListener } from '../core/log/lines.ts'
import { REDACTED_SECRET } from '../core/redact/index.ts'
import { type AttemptNumbers, billedOf } from '../core/request/attempts.ts'
import { diffRows } from '../core/request/diff.ts'
import { exportedExtensions, noteText, requestAnswer, requestMasker } from '../core/request/export.ts'
import { type Extension, extensionsOf, type RawEvent } from '../core/request/extensions.ts'
import { configuredTemplate } from '../core/request/gemini/template.ts'
import { LAYOUTS } from '../core/request/layouts/proven.ts'
import { requestNotes } from '../core/request/notes.ts'
import { wholeText } from '../core/request/parts.ts'
import { type Change, changeBetween } from '../core/request/prefix.ts'
import type { Head, RequestRow } from '../core/request/rows.ts'
import { select, type Selection } from '../core/request/select.ts'
import { choiceOption, type Command, wholeNumber } from './command.ts'
import { MASKED } from './labels.ts'
import { refusingDeepJson } from './nesting.ts'
import { openLog } from './open-log.ts'
import { oneLine, paint, safe, warn, write, writeJson } from './terminal.ts'

const ROLES = new Map([
  ['system', 'system prompt'],
  ['definition', 'tool'],
  ['tool', 'tool result'],
])

const placeOf = ({ turn, step, attempt }: AttemptNumbers) => `turn ${turn}, step ${step}, attempt ${attempt}`

function nameOf({ role, name, number }: Pick<Head, 'role' | 'name' | 'number'>): string {
  const kind = number && role === 'system' ? role : (ROLES.get(role) ?? role)
  const label = oneLine([kind, name].filter(Boolean).join(' '))
  return number ? `message ${number} (${label})` : label
}

function verdictLines({ broke, isOtherCache, first, keptTokens, previousTokens, settings }: Change): string[] {
  const after = first?.offset ? `, after ${first.offset} characters` : ''
  return [
    paint('bold', broke ? 'The prefix broke.' : 'The prefix was kept.'),
    first ? `First difference: ${nameOf(first)}${after}.` : 'The text is the same.',
    `About ${keptTokens} of the previous request's ${previousTokens} tokens stayed (estimated).`,
    ...(isOtherCache ? ['It went to another model, which has a cache of its own.'] : []),
    ...settings.map(({ name, before = 'not set', after = 'not set' }) => safe(`${name}: ${before} -> ${after}`)),
  ]
}

function rowLines({ head, type, name, change, lines, text }: RequestRow): string[] {
  const heading = head ? [paint('cyan', `@@ ${nameOf(head)}: ${change}`)] : []
  if (change === 'edited') return heading
  if (change === 'skipped') return [paint('dim', `  … ${lines} lines unchanged`)]
  const caption = ['text', 'schema', 'lines'].includes(type) ? '' : `[${[type, name].filter(Boolean).join(' ')}] `
  const signed = (sign: string) => sign + safe(caption + text).replaceAll('\n', `\n${sign}`)
  if (change === 'same') return [signed('  ')]
  return [...heading, change === 'added' ? paint('green', signed('+ ')) : paint('red', signed('- '))]
}

function diffLines({ rebuilt, previous }: Selection, masked: boolean): string[] {
  const before = previous()
  const clean = masked ? requestMasker(rebuilt, before?.parts.map(wholeText)).redact : String
  const change = before && changeBetween(before, rebuilt)
  const billed = billedOf(rebuilt.attempt)
  const place = rebuilt.isNext ? 'the next request' : placeOf(rebuilt.attempt)
  return [
    change ? `From ${placeOf(change.previous)} to ${place}` : `There is nothing to compare ${place} with.`,
    ...(change ? verdictLines(change).map(clean) : []),
    ...(billed ? [`Billed: ${billed.input} input tokens, ${billed.cached} of them from the cache.`] : []),
    '',
    ...diffRows(before?.parts ?? [], rebuilt.parts, clean).flatMap(rowLines),
  ]
}

function extensionLine({ name, status, afterSeq = 0, throughSeq }: Extension): string {
  const range = throughSeq === undefined ? '' : ` Events ${afterSeq + 1} to ${throughSeq}; --extensions prints them.`
  const state = name === 'dsh_session_log' ? ` ${locale.preview[`delivery.${status}`]}` : ''
  return `${name}, not part of the prompt: ${locale.preview[name]}${state}${range}`
}

function printExtensions({ rebuilt }: Selection, masked: boolean, events: RawEvent[]): Promise<void> {
  const extensions = exportedExtensions(rebuilt, masked, events)
  if (masked && extensions.some(({ value }) => value)) warn('What the events hold is left out. --no-mask puts it in.')
  return writeJson(extensions)
}

function print(selection: Selection, asDiff: boolean, masked: boolean): Promise<void> {
  // The CLI does not read dsh's config, so `prefixChanged` would only compare with the shipped prefix. That note is
  // left out.
  for (const note of requestNotes(selection.rebuilt, selection.layout))
    if (note !== 'prefixChanged') warn(noteText(note))
  if (!asDiff) for (const extension of extensionsOf(selection.rebuilt)) warn(extensionLine(extension))
  if (asDiff) return write(`${diffLines(selection, masked).join('\n')}\n`)
  const { body } = requestAnswer(selection, masked)
  if (masked && JSON.stringify(body).includes(REDACTED_SECRET)) warn(MASKED)
  return writeJson(body)
}

export const request: Command = {
  summary: 'Print what the model was sent, rebuilt from the log',
  operands: ['LOG'],
  options: {
    turn: { type: 'string' },
    step: { type: 'string' },
    attempt: { type: 'string' },
    next: { type: 'boolean' },
    as: { type: 'string' },
    diff: { type: 'boolean' },
    extensions: { type: 'boolean' },
    'no-mask': { type: 'boolean' },
  },
  help: [
    ['--turn T, --step S, --attempt A', 'The latest request that fits these (default: the last one sent)'],
    ['--next', 'The history that the next request starts from'],
    ['--as LAYOUT', `${LAYOUTS.join(', ')} (default: the one that the session used)`],
    ['--diff', 'What changed since the request before it'],
    ['--extensions', 'The fields that dsh added to the body, which are not part of the prompt'],
    ['--no-mask', 'Leave secrets in'],
  ],
  async run([name], flags) {
    const [turn, step, attempt] = ['turn', 'step', 'attempt'].map((flag) => wholeNumber(flags, flag))
    const choice = { turn, step, attempt, next: flags.next === true, as: choiceOption(flags, 'as', LAYOUTS) }
    const masked = !flags['no-mask']
    const shippedTemplate = configuredTemplate(readSection({}, 'completion'))
    if (flags.diff && flags.extensions) throw new Error('Choose --diff or --extensions, not both.')
    const events = new Map<SessionHeader, RawEvent[]>()
    const keep: EventListener = (event, header) => (events.getOrInsert(header, [])[event.seq ?? event.seq0!] = event)
    const log = await openLog(name, flags.extensions ? keep : undefined)
    return refusingDeepJson([log], () => {
      const selection = select(log, choice, shippedTemplate)
      if (flags.extensions) return printExtensions(selection, masked, events.get(log.header) ?? [])
      return print(selection, flags.diff === true, masked)
    })
  },
}
