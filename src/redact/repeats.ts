/* Finds the values of known secrets wherever else they stand, in one pass however many there are. */
import { isMixed } from './looks.ts'
import { matchesAt, oneOf, REDACTED_SECRET, type Span } from './spans.ts'
import { addSpellings } from './spellings.ts'

/** Values are looked up by their first characters. A shorter value stands in too many places by chance. */
const HEAD = 4
/** So much of a value is proof enough: it is masked as far as it goes on to agree. */
const COMPARED = 48
/** Everyone knows these as passwords. Masking them as words would wreck the text, and would tell what the password is. */
const COMMON = new RegExp(
  `^${oneOf(`password passwd pass secret token admin root user username test testing demo example default guest local
  localhost postgres(?:ql)? mysql redis mongo(?:db)? oracle docker ubuntu debian rabbitmq minio grafana elastic system
  assistant tool function text string object true false null none value data name type content public private production
  development staging`)}$`,
  'i',
)
const CUT_SHORT = /$|…|\.{3}|\*{3}|[\r\n]|\\{0,7}"/y
const INSIDE_WORD = /(?<=[A-Za-z\d])(?<!%[\dA-F]{2}|\s-[a-zA-Z])[A-Za-z\d]/y
const INSIDE_NUMBER = /(?<=\d\.|[-+])\d|\.\d/y

function headAt(text: string, at: number): number {
  let hash = 0
  for (let k = 0; k < HEAD; k++) hash = roll(hash, text.charCodeAt(at + k))
  return hash
}

/** The low 20 bits depend on the last four characters alone. */
const roll = (hash: number, code: number) => ((hash << 5) ^ code) & 0xfffff

/** The position in `sorted` of the first value that is greater than `probe`. */
function after(sorted: string[], probe: string): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (sorted[middle] <= probe) low = middle + 1
    else high = middle
  }
  return low
}

/** Whether `length` agreeing characters of `value` at `at` are that secret, and not a piece of some other word. */
function isRepeat(text: string, at: number, value: string, length: number): boolean {
  if (length >= COMPARED) return true
  if (length < value.length) {
    if (length < 6) return false
    const isCut = matchesAt(CUT_SHORT, text, at + length)
    return (
      (isCut || length >= 24) &&
      isMixed(value.slice(0, length).replace(/^(?:[a-z]+\d{0,2}[-_])+/, '')) &&
      !matchesAt(INSIDE_WORD, text, at)
    )
  }
  if (/^\d+$/.test(value) && (matchesAt(INSIDE_NUMBER, text, at) || matchesAt(INSIDE_NUMBER, text, at + length)))
    return false
  if (!matchesAt(INSIDE_WORD, text, at) && !matchesAt(INSIDE_WORD, text, at + length)) return true
  return length >= 8 && /\D/.test(value) && isMixed(value)
}

/** Where known values stand in a plain text, outside its sorted spans `found`. */
export type RepeatFinder = (text: string, found: Span[]) => Span[]

const isSought = (value: string) => !COMMON.test(value) && !value.includes(REDACTED_SECRET) && /[\p{L}\d]/u.test(value)

/** How much of a value of `sorted` stands at `at`. Those that sort next to the text share the most with it. */
function lengthAt(text: string, at: number, sorted: string[]): number {
  let probe = text.slice(at, at + COMPARED)
  for (let tries = 0; tries < 3 && probe.length >= HEAD; tries++) {
    const next = after(sorted, probe)
    let shared = 0
    for (let k = Math.min(next, sorted.length - 1); k >= Math.max(0, next - 1); k--) {
      shared = commonLength(sorted[k], text, at)
      if (shared >= HEAD && isRepeat(text, at, sorted[k], shared) && isSought(sorted[k])) return shared
    }
    if (next < 2) break
    // A shorter value may still be whole in the part that was shared.
    probe = probe.slice(0, Math.min(shared, probe.length - 1))
  }
  return 0
}

/** The spellings of `values`, sorted, by the hash of their first characters. */
function indexOf(values: Iterable<string>): Map<number, string[]> {
  const spellings = new Set<string>()
  for (const value of values) addSpellings(value, spellings)
  const byHead = new Map<number, string[]>()
  for (const value of spellings) {
    if (value.length < HEAD) continue
    const head = headAt(value, 0)
    if (!byHead.get(head)?.push(value)) byHead.set(head, [value])
  }
  for (const list of byHead.values()) if (list.length > 1) list.sort()
  return byHead
}

/** `values` are in plain text. */
export function repeatFinder(values: Iterable<string>): RepeatFinder {
  const byHead = indexOf(values)
  if (byHead.size === 0) return () => []
  // Most places are ruled out by one look into this table, which is quicker than one into the map.
  const shift = Math.min(22, Math.clz32(16 * byHead.size))
  const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> shift
  const mayBeHead = new Uint8Array(2 ** (32 - shift))
  for (const head of byHead.keys()) mayBeHead[slotOf(head)] = 1

  return (text, found) => {
    const repeats: Span[] = []
    let [hash, next, resumeAt] = [0, 0, 0]
    for (let end = 0; end < text.length; end++) {
      hash = roll(hash, text.charCodeAt(end))
      const at = end + 1 - HEAD
      if (mayBeHead[slotOf(hash)] === 0 || at < resumeAt) continue
      while (next < found.length && found[next].to <= at) next++
      // The start of a span is still tried, as a rule may have found only part of a value that is known whole.
      const sorted = next < found.length && found[next].from < at ? undefined : byHead.get(hash)
      if (!sorted || (found[next]?.from === at && sorted.length === 1 && found[next].to - at >= sorted[0].length))
        continue
      const length = lengthAt(text, at, sorted)
      if (length > 0) repeats.push({ from: at, to: (resumeAt = at + length) })
    }
    return repeats
  }
}

/** How many characters from the start of `value` stand at `at` in `text`. */
function commonLength(value: string, text: string, at: number): number {
  let length = 0
  while (length < value.length && value.charCodeAt(length) === text.charCodeAt(at + length)) length++
  return length
}
