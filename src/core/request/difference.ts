// Finds where two requests first differ in what the model reads, whatever their log formats and wire layouts.
import type { Attempt } from '../log/index.ts'
import { maskerOf } from '../redact/index.ts'
import { commonPrefixLength } from '../text.ts'
import { completionOf } from './completion.ts'
import { neutralRequest } from './neutral.ts'
import {
  completionParts,
  isSameKind,
  isSamePart,
  type Meaning,
  numbered,
  type Part,
  partsOf,
  wholeText,
} from './parts.ts'

/** The first place at which two lists of parts differ. One side has no part there if the other merely goes on. */
export interface Parting {
  index: number
  before?: Part
  after?: Part
  /** How many characters the two parts share at their start. */
  offset: number
  /** Whichever of `before` and `after` the user is told about. `number` is its place among the messages. */
  subject: Part
  number?: number
}

export interface SettingChange {
  name: string
  /** As JSON. Absent where the setting was not given. */
  before?: string
  after?: string
}

export interface RequestDifference {
  section: Part['section'] | 'settings'
  /** The setting, the tool, or the role of the message. */
  name: string
  /** For a message, its place among the messages, from 1. */
  number?: number
  /** Each side around the first character that differs, with secrets masked. Empty where a side has no such part. */
  a: string
  b: string
}

/** Why two answers differ. `unknown`: the requests agree as far as the logs give them, which is not in full. */
export type Cause =
  | { cause: 'request'; request: RequestDifference }
  | { cause: 'sampling' | 'unknown'; request?: never }

const EXCERPT_BEFORE = 40
const EXCERPT_AFTER = 120

const SECTION_ORDER: Part['section'][] = ['system', 'tools', 'prompt', 'messages']
const rank = (part: Part | undefined): number => (part ? SECTION_ORDER.indexOf(part.section) : Infinity)

export function findParting(first: Meaning, second: Meaning): Parting | undefined {
  const isPartial = first.isPartial || second.isPartial
  const [a, b] = [first, second].map(({ parts }) => (isPartial ? parts.slice(0, 1) : parts))
  let index = 0
  while (index < a.length && index < b.length && isSamePart(a[index], b[index])) index++
  const [before, after] = [a.at(index), b.at(index)]
  if (!before && !after) return undefined
  const offset =
    before && after && isSameKind(before, after) ? commonPrefixLength(wholeText(before), wholeText(after)) : 0
  // If the second request has already reached a later section, or lacks the tool, the difference is the part that it
  // dropped.
  const isDropped =
    rank(before) < rank(after) || (before?.section === 'tools' && !b.some((part) => isSameKind(part, before)))
  const side = isDropped ? a : b
  return { index, before, after, offset, subject: side[index], number: numbered(side)[index] }
}

/** A setting that is unknown on one side is not a change. */
export function settingChanges(first: Meaning, second: Meaning): SettingChange[] {
  const [a, b] = [first, second].map(({ settings }) => new Map(Object.entries(settings)))
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((name) => ({ name, before: JSON.stringify(a.get(name)), after: JSON.stringify(b.get(name)) }))
    .filter(({ before, after }) => before !== after && (before || !first.isPartial) && (after || !second.isPartial))
}

/** As much of an attempt's request as the log proves. A Gemini prompt whose prefix is a guess is left out. */
function knownOf(attempt: Attempt): Meaning {
  const completion = completionOf(attempt, undefined)
  if (!completion) {
    const request = neutralRequest(attempt)
    return { parts: partsOf(request), settings: request.config }
  }
  const meaning = completionParts(completion)
  const isGuess = completion.notes.some((note) => note === 'prefixAssumed' || note === 'prefixUnknown')
  return isGuess ? { ...meaning, parts: [], isPartial: true } : meaning
}

function firstDifference(first: Meaning, second: Meaning): RequestDifference | undefined {
  const [setting] = settingChanges(first, second)
  if (setting) return { section: 'settings', name: setting.name, a: setting.before ?? '', b: setting.after ?? '' }
  if ([first, second].some(({ isPartial, parts }) => isPartial && parts.length === 0)) return undefined
  const parting = findParting(first, second)
  if (!parting) return undefined
  const { before, after, subject, number } = parting
  const { section, label } = subject
  // Mask the texts before cutting excerpts, since half a secret is not recognised. The masker reads all parts of both
  // requests, because the label that gives a secret away may be in any of them.
  const { redact } = maskerOf([...first.parts, ...second.parts].map(wholeText))
  const texts = [before, after].map((part) => (part?.section === section ? redact(wholeText(part)) : ''))
  const offset = commonPrefixLength(texts[0], texts[1])
  const [left, right] = texts.map((text) => text.slice(Math.max(0, offset - EXCERPT_BEFORE), offset + EXCERPT_AFTER))
  return { section, name: label.name ?? label.role, number, a: left, b: right }
}

/**
 * Whether the model was asked the same in two attempts, and if not, where the requests first differ in meaning. The
 * logs may be in different formats. Message ids, call ids and times do not count.
 */
export function causeOfParting(a: Attempt, b: Attempt): Cause {
  if (!a.header || !b.header) return { cause: 'unknown' }
  const [first, second] = [knownOf(a), knownOf(b)]
  const request = firstDifference(first, second)
  if (request) return { cause: 'request', request }
  return { cause: first.isPartial || second.isPartial ? 'unknown' : 'sampling' }
}
