/* Finds the values of known secrets wherever else they stand, in one pass however many there are. */
import { isMixed, looksRandom } from './looks.ts'
import { matchesAt, oneOf, REDACTED_SECRET, type Span } from './spans.ts'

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
const INSIDE_WORD = /(?<=[A-Za-z\d_])(?<!%[\dA-F]{2}|\s-[a-zA-Z])[A-Za-z\d_]/y
const INSIDE_NUMBER = /(?<=\d\.|[-+])\d|\.\d/y

/** The other ways to write a value: escaped or not, in an address, without the end of its sentence, and its parts. */
function addSpellings(value: string, spellings: Set<string>): void {
  spellings.add(value)
  if (!/[^\w.-]/.test(value) || value.length > 16_000) return
  if (/["\\]/.test(value)) {
    const bare = value.replace(/\\+(["\\])/g, '$1')
    const escaped = bare.replace(/["\\]/g, '\\$&')
    spellings.add(bare).add(escaped).add(escaped.replace(/["\\]/g, '\\$&'))
  }
  if (value.length < 6) return
  if (value.length <= COMPARED && value.isWellFormed()) spellings.add(encodeURIComponent(value))
  if (value.includes('%'))
    spellings.add(value.replace(/%([2-7][\dA-F])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))))
  if (/[!?]$/.test(value) && isMixed(value.slice(0, -1))) spellings.add(value.slice(0, -1))
  if (!/[\s;]|^[\w.-]+[=:][^=]/.test(value)) return
  for (const part of value.split(/[\s;:]|=(?!=|$)/)) if (looksRandom(part.slice(0, COMPARED), 8)) spellings.add(part)
}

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

/** `values` are in plain text. */
export function repeatFinder(values: Iterable<string>): RepeatFinder {
  const spellings = new Set<string>()
  for (const value of values) if (value.length >= HEAD) addSpellings(value, spellings)
  const byHead = new Map<number, string[]>()
  const hasHead = new Uint8Array(spellings.size > 0 ? 4096 : 0)
  for (const value of spellings) {
    if (value.length < HEAD || COMMON.test(value) || value.includes(REDACTED_SECRET) || !/[\p{L}\d]/u.test(value))
      continue
    const head = headAt(value, 0)
    hasHead[head % 4093] = 1
    if (!byHead.get(head)?.push(value)) byHead.set(head, [value])
  }
  if (byHead.size === 0) return () => []
  for (const list of byHead.values()) if (list.length > 1) list.sort()

  /** The values that sort next to the text share the most with it. A shorter one may still be whole in it. */
  function lengthAt(text: string, at: number, sorted: string[]): number {
    let probe = text.slice(at, at + COMPARED)
    for (let tries = 0; tries < 3 && probe.length >= HEAD; tries++) {
      const next = after(sorted, probe)
      let shared = 0
      for (let k = Math.min(next, sorted.length - 1); k >= Math.max(0, next - 1); k--) {
        shared = commonLength(sorted[k], text, at)
        if (shared >= HEAD && isRepeat(text, at, sorted[k], shared)) return shared
      }
      if (next < 2) break
      probe = probe.slice(0, Math.min(shared, probe.length - 1))
    }
    return 0
  }

  return (text, found) => {
    const repeats: Span[] = []
    let [hash, next, resumeAt] = [0, 0, 0]
    for (let end = 0; end < text.length; end++) {
      hash = roll(hash, text.charCodeAt(end))
      const at = end + 1 - HEAD
      if (hasHead[hash % 4093] === 0 || at < resumeAt) continue
      while (next < found.length && found[next].to <= at) next++
      // A rule may have found only the start of a value that is known whole.
      if (next < found.length && found[next].from < at) continue
      const sorted = byHead.get(hash)
      if (!sorted || (sorted.length === 1 && found[next]?.from === at && found[next].to - at >= sorted[0].length))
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
