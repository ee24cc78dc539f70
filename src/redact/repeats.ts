/* Finds the values of known secrets wherever else they stand, in one pass however many there are. */
import { isMixed } from './looks.ts'
import { matchesAt, oneOf, REDACTED_SECRET, type Span } from './spans.ts'
import { forEachSpelling } from './spellings.ts'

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

function headOf(value: string): number {
  let hash = 0
  for (let k = 0; k < HEAD; k++) hash = roll(hash, value.charCodeAt(k))
  return hash
}

const HASH_BITS = 5 * HEAD

/** The hash depends on the last `HEAD` characters alone. */
const roll = (hash: number, code: number) => ((hash << 5) ^ code) & ((1 << HASH_BITS) - 1)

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

/** The values that begin alike. Most are never looked up, so they are sorted on first use. */
interface Group {
  values: string[]
  longest: number
  isSorted: boolean
}

/** The spellings of the known values, by the hash of their first characters. */
interface Index {
  groups: Map<number, Group>
  /** Most places are ruled out by one look into this table, which is quicker than one into the map. */
  mayBeHead: Uint8Array
}

const slotOf = (hash: number, { length }: Uint8Array) => (hash ^ (hash >> 9)) & (length - 1)

function groupsOf(values: Iterable<string>): Map<number, Group> {
  const groups = new Map<number, Group>()
  const add = (value: string) => {
    if (value.length < HEAD) return
    const head = headOf(value)
    let group = groups.get(head)
    if (!group) groups.set(head, (group = { values: [], longest: 0, isSorted: false }))
    group.values.push(value)
    group.longest = Math.max(group.longest, value.length)
  }
  for (const value of values) forEachSpelling(value, add)
  return groups
}

function sortedValues(group: Group): string[] {
  if (!group.isSorted) group.values = group.values.sort().filter((value, at, all) => at === 0 || value !== all[at - 1])
  group.isSorted = true
  return group.values
}

function repeatsIn({ groups, mayBeHead }: Index, text: string, found: Span[]): Span[] {
  const repeats: Span[] = []
  for (let end = 0, hash = 0, next = 0, resumeAt = 0, { length } = text; end < length; end++) {
    hash = roll(hash, text.charCodeAt(end))
    const at = end + 1 - HEAD
    if (mayBeHead[slotOf(hash, mayBeHead)] === 0 || at < resumeAt) continue
    while (next < found.length && found[next].to <= at) next++
    const span = next < found.length && found[next].from <= at ? found[next] : undefined
    // The start of a span is still tried, as a rule may have found only part of a value that is known whole.
    const group = span && span.from < at ? undefined : groups.get(hash)
    if (!group || (span && span.to - at >= group.longest)) continue
    const repeated = lengthAt(text, at, sortedValues(group))
    if (repeated > 0) repeats.push({ from: at, to: (resumeAt = at + repeated) })
  }
  return repeats
}

/** `values` are in plain text. */
export function repeatFinder(values: Iterable<string>): RepeatFinder {
  const groups = groupsOf(values)
  if (groups.size === 0) return () => []
  const mayBeHead = new Uint8Array(1 << Math.min(HASH_BITS, 40 - Math.clz32(groups.size)))
  for (const head of groups.keys()) mayBeHead[slotOf(head, mayBeHead)] = 1
  return (text, found) => repeatsIn({ groups, mayBeHead }, text, found)
}

/** How many characters from the start of `value` stand at `at` in `text`. */
function commonLength(value: string, text: string, at: number): number {
  let length = 0
  while (length < value.length && value.charCodeAt(length) === text.charCodeAt(at + length)) length++
  return length
}
