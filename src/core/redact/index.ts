/*
 * The one masker of secrets. Its time is linear in the text, and JSON stays valid.
 *
 * A text is first decoded to what a reader would see (plain.ts). The rules (rules.ts) find secrets in that by their
 * shape or their label, all in one pass (search.ts). Each value found is then masked wherever else it stands
 * (repeats.ts).
 */
import { type Mask, masksFor } from './json-text.ts'
import { mapJson } from './json-value.ts'
import { type Plain, plainOf } from './plain.ts'
import { repeatFinder } from './repeats.ts'
import { RULES } from './rules.ts'
import { searchFor, type SecretSearch } from './search.ts'
import { merge, REDACTED_SECRET, type SecretSpan } from './spans.ts'
import { COLOURED_KEYS } from './vendors.ts'

export { type Mask, REDACTED_SECRET }

/** Masks the texts of one document. A secret that is found in any of them is masked wherever it stands in all. */
export interface Masker {
  /** The values that were found. They are secrets: keep them in memory only. */
  secrets: ReadonlySet<string>
  /** What to replace in `text`, sorted and disjoint. `text` need not be one of the document's. */
  find(text: string): Mask[]
  redact(text: string): string
  /** A copy of a JSON value with every string masked, and every string or number that its key marks as a secret. */
  redactJson<Value>(value: Value): Value
}

/** What the rules find in one text. */
interface Scan {
  plain: Plain
  /** In the plain text, sorted and disjoint. */
  spans: SecretSpan[]
  /** Spans of the original text: keys that only a terminal's colour code sets apart from the word before them. */
  coloured: SecretSpan[]
}

const SHORTEST_MATCH = 4

let findPlain: SecretSearch | undefined
let findColoured: SecretSearch | undefined

function scan(text: string): Scan {
  const plain = plainOf(text)
  const spans = text.length < SHORTEST_MATCH ? [] : (findPlain ??= searchFor(RULES))(plain.text)
  const hasColours = plain.text !== text && /\[[\d;]{0,16}[mK]/.test(text)
  return { plain, spans: merge(spans), coloured: hasColours ? (findColoured ??= searchFor(COLOURED_KEYS))(text) : [] }
}

const valuesOf = ({ plain, spans }: Scan) => spans.map(({ from, to }) => plain.text.slice(from, to))

/** `document` is a text, or any JSON value that holds texts. `known` are the `secrets` of other maskers. */
export function maskerOf(document: unknown, known: Iterable<string> = []): Masker {
  const scans = new Map<string, Scan>()
  const secrets = new Set(known)
  mapJson(document, {
    text(text) {
      if (scans.has(text)) return text
      const scanned = scan(text)
      scans.set(text, scanned)
      for (const value of valuesOf(scanned)) secrets.add(value)
      for (const { from, to } of scanned.coloured) secrets.add(text.slice(from, to))
      return text
    },
    number: Number,
    secret: (value) => secrets.add(plainOf(value).text),
  })
  const findRepeats = repeatFinder(secrets)

  function find(text: string): Mask[] {
    const scanned = scans.get(text) ?? scan(text)
    const { plain, spans, coloured } = scanned
    const ownRepeats = scans.has(text) ? [] : repeatFinder(new Set(valuesOf(scanned)))(plain.text, spans)
    const inPlain = merge(spans.concat(findRepeats(plain.text, spans), ownRepeats))
    return masksFor(text, merge(plain.toOriginal(inPlain).concat(coloured)))
  }

  const redact = (text: string) => withMasks(text, find(text))
  const redactJson = <Value>(value: Value) =>
    mapJson(value, {
      // A member's name that is one plain word is never masked, even if someone chose that word as a password.
      text: (text, isName) => (isName && /^[a-z_]{1,19}$/.test(text) ? text : redact(text)),
      number: (number) => (number > 99_999 && secrets.has(`${number}`) ? REDACTED_SECRET : number),
      secret: () => REDACTED_SECRET,
    }) as Value
  return { secrets, find, redact, redactJson }
}

/** `text` with the masks that `find` gave for it. */
export function withMasks(text: string, masks: readonly Mask[]): string {
  let [masked, copied] = ['', 0]
  for (const mask of masks) {
    masked += text.slice(copied, mask.from) + mask.text
    copied = mask.to
  }
  return masked + text.slice(copied)
}

/** `text`, as a document of its own, with each secret replaced by `REDACTED_SECRET`. */
export const redact = (text: string): string => maskerOf(text).redact(text)

/** What `redact` replaces. */
export const findSecrets = (text: string): Mask[] => maskerOf(text).find(text)

/** A JSON value, as a document of its own, masked. */
export const redactJson = <Value>(value: Value): Value => maskerOf(value).redactJson(value)
