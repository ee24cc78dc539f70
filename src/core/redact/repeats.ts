/* Finds the values of known secrets wherever else they stand, in one pass however many there are. */
import { isMixed } from './looks.ts'
import { matchesAt, oneOf, REDACTED_SECRET, type SecretSpan } from './spans.ts'
import { forEachSpelling } from './spellings.ts'
import { type Branch, longestAt } from './value-tree.ts'

/** Values are looked up by their first characters. A shorter value stands in too many places by chance. */
const HEAD = 4
/** Once this many characters agree with a secret, the text is masked for as far as it agrees, whatever surrounds it. */
const COMPARED = 48
/**
 * Common words that are not looked for elsewhere, even if one is a password. Masking each would wreck the text, and the
 * gaps would give the word away.
 */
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

const HASH_BITS = 5 * HEAD

/** The hash depends on the last `HEAD` characters alone. */
const roll = (hash: number, code: number) => ((hash << 5) ^ code) & ((1 << HASH_BITS) - 1)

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

/** Where known values stand in a plain text, outside its sorted spans `found` or reaching past the end of one. */
export type RepeatFinder = (text: string, found: SecretSpan[]) => SecretSpan[]

const isSought = (value: string) => !COMMON.test(value) && !value.includes(REDACTED_SECRET) && /[\p{L}\d]/u.test(value)

/** The spellings of the known values. */
interface Index {
  /** By the hash of their first characters. Most are never looked up, so a list becomes a tree on first use. */
  byHead: Map<number, string[] | Branch>
  /** Most places are ruled out by one look into this table, which is quicker than one into the map. */
  mayBeHead: Uint8Array
  /**
   * Which characters the values have at which offsets. It mostly rules out that a found span is the start of a longer
   * value.
   */
  mayHold: Uint8Array
}

/** Offsets wrap around at 32, and all characters beyond ASCII count as one. */
const PLACES = 32 * 128
const placeOf = (offset: number, code: number) => (offset & 31) * 128 + (code < 127 ? code : 127)
const slotOf = (hash: number, { length }: Uint8Array) => (hash ^ (hash >> 9)) & (length - 1)

function markPlaces(mayHold: Uint8Array, value: string): void {
  for (let at = 0; at < value.length; at++) mayHold[placeOf(at, value.charCodeAt(at))] = 1
}

function indexOf(values: Iterable<string>): Index {
  const byHead = new Map<number, string[]>()
  const mayHold = new Uint8Array(PLACES)
  const add = (value: string) => {
    if (value.length < HEAD) return
    const head = headAt(value, 0)
    if (!byHead.get(head)?.push(value)) byHead.set(head, [value])
    markPlaces(mayHold, value)
  }
  for (const value of values) forEachSpelling(value, add)
  const mayBeHead = new Uint8Array(Math.min(1 << HASH_BITS, 256 << (32 - Math.clz32(byHead.size))))
  for (const head of byHead.keys()) mayBeHead[slotOf(head, mayBeHead)] = 1
  return { byHead, mayBeHead, mayHold }
}

function treeOf({ byHead }: Index, head: number): Branch | undefined {
  const entry = byHead.get(head)
  if (!Array.isArray(entry)) return entry
  const root = { values: entry.filter(isSought), shared: 0 }
  byHead.set(head, root)
  return root
}

/** The next place from `from` at which a value may begin, or -1. */
function nextHead(mayBeHead: Uint8Array, text: string, from: number): number {
  for (let end = from, hash = 0; end < text.length; end++) {
    hash = roll(hash, text.charCodeAt(end))
    if (mayBeHead[slotOf(hash, mayBeHead)] !== 0 && end + 1 - HEAD >= from) return end + 1 - HEAD
  }
  return -1
}

function repeatsIn(index: Index, text: string, found: SecretSpan[]): SecretSpan[] {
  const { mayBeHead, mayHold } = index
  const repeats: SecretSpan[] = []
  for (let from = 0, next = 0, at; (at = nextHead(mayBeHead, text, from)) >= 0;) {
    while (next < found.length && found[next].to <= at) next++
    const span = next < found.length && found[next].from <= at ? found[next] : undefined
    from = span ? span.to : at + 1
    // The start of a span is still tried, as a rule may have found only part of a value that is known whole.
    if (span && (span.from < at || mayHold[placeOf(span.to - at, text.charCodeAt(span.to))] === 0)) continue
    const root = treeOf(index, headAt(text, at))
    const least = Math.max(HEAD - 1, span ? span.to - at : 0)
    const length = root ? longestAt(root, text, at, least, isRepeat) : least
    if (length > least) repeats.push({ from: at, to: (from = at + length) })
  }
  return repeats
}

/** `values` are in plain text. */
export function repeatFinder(values: ReadonlySet<string>): RepeatFinder {
  if (values.size === 0) return () => []
  const index = indexOf(values)
  return (text, found) => repeatsIn(index, text, found)
}
