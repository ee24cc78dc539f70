import type { Attempt } from '../log/index.ts'
import { redact } from '../redact.ts'
import { completionOf } from './completion.ts'
import { neutralRequest } from './neutral.ts'
import { completionParts, isSamePart, type Part, partsOf, wholeText } from './parts.ts'

/** The first place at which two lists of parts differ. One side has no part there if the other merely goes on. */
export interface Parting {
  index: number
  before?: Part
  after?: Part
  /** How many characters the two parts share at their start. */
  offset: number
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

const EXCERPT_BEFORE = 40
const EXCERPT_AFTER = 120

export function sharedStart(a: string, b: string): number {
  const limit = Math.min(a.length, b.length)
  let length = 0
  while (length < limit && a.charCodeAt(length) === b.charCodeAt(length)) length++
  return length
}

export function findParting(before: Part[], after: Part[]): Parting | undefined {
  let index = 0
  while (index < before.length && index < after.length && isSamePart(before[index], after[index])) index++
  const [a, b] = [before.at(index), after.at(index)]
  if (!a && !b) return undefined
  const offset = a && b && a.label.role === b.label.role ? sharedStart(wholeText(a), wholeText(b)) : 0
  return { index, before: a, after: b, offset }
}

export function settingChanges(before: object, after: object): SettingChange[] {
  const [a, b] = [before, after].map((settings) => new Map(Object.entries(settings)))
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((name) => ({ name, before: JSON.stringify(a.get(name)), after: JSON.stringify(b.get(name)) }))
    .filter((change) => change.before !== change.after)
}

/** The place among the messages, from 1, of the part at `index`. */
export function messageNumber(parts: Part[], index: number): number | undefined {
  if (parts[index].section !== 'messages') return undefined
  return parts.slice(0, index + 1).filter(({ section }) => section === 'messages').length
}

function meaningOf(attempt: Attempt): { parts: Part[]; settings: object } {
  const completion = completionOf(attempt, undefined)
  if (completion) return completionParts(completion)
  const request = neutralRequest(attempt)
  return { parts: partsOf(request), settings: request.config }
}

/**
 * Where the requests of two attempts first differ in meaning, or undefined if the model was asked the same. The logs
 * may be in different formats. Message ids, call ids and times do not count.
 */
export function requestDifference(a: Attempt, b: Attempt): RequestDifference | undefined {
  const [first, second] = [meaningOf(a), meaningOf(b)]
  const [setting] = settingChanges(first.settings, second.settings)
  if (setting) return { section: 'settings', name: setting.name, a: setting.before ?? '', b: setting.after ?? '' }
  const sides = [first.parts, second.parts]
  const parting = findParting(sides[0], sides[1])
  if (!parting) return undefined
  const { index, before, after } = parting
  // Where one side has a tool or a system prompt and the other has moved on, that is what differs.
  const side = before && (!after || after.section === 'messages' || before.section === 'system') ? sides[0] : sides[1]
  const { section, label } = side[index]
  // Masked before they are cut, since half a secret is no longer recognised.
  const texts = [before, after].map((part) => (part?.section === section ? redact(wholeText(part)) : ''))
  const offset = sharedStart(texts[0], texts[1])
  const [left, right] = texts.map((text) => text.slice(Math.max(0, offset - EXCERPT_BEFORE), offset + EXCERPT_AFTER))
  return { section, name: label.name ?? label.role, number: messageNumber(side, index), a: left, b: right }
}
