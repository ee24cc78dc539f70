/*
 * Private keys in PEM. Anything may stand between their lines: a diff's signs, grep's file names, a log's times, the
 * quotes of a program. So a key is a chain of long runs of base 64, each near the one before.
 */
import { LINE_BREAK, LINE_PREFIX } from './lines.ts'
import { endOf, JUDGED_LENGTH, type Rule, type SecretSpan } from './spans.ts'

const FENCE = /-----? ?(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}|(Private-Lines): \d+/g
/**
 * A run of base 64. `isKeyLine` then asks for capitals, which a hex hash lacks, and rules out a short run that is a
 * path.
 */
const RUN = /[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*/g
const isKeyLine = (run: string) => /[A-Z][^]*[A-Z]|AAAA/.test(run) && (run.length >= 40 || !/[a-z]{4}\//.test(run))
/** The most characters between two lines of a key, and after its BEGIN line, where PEM headers may stand. */
const [LONGEST_GAP, LONGEST_HEADERS] = [160, 400]
const LONGEST_KEY = 16_000
const LAST_LINE = /(?<=[\s"'+:|→-])[A-Za-z\d+/=]{2,15}(?=\r?\\{0,7}["'](?! ?:))/g
/** What is left of the line at which a key was cut off. */
const STUMP = new RegExp(
  String.raw`^${LINE_BREAK}${LINE_PREFIX} {0,32}[A-Za-z\d+/=]{1,15}(?=$|\\{0,7}"|…|\.{3}|\n[[(<])`,
)

function keyLines(text: string, from: number, to: number): SecretSpan[] {
  const lines: SecretSpan[] = []
  for (const match of text.slice(from, to).matchAll(RUN)) {
    if (isKeyLine(match[0].slice(0, JUDGED_LENGTH))) lines.push({ from: from + match.index, to: from + endOf(match) })
  }
  return lines
}

function isNear(text: string, from: number, to: number, longest: number, breaks: number): boolean {
  return to - from <= longest && text.slice(from, to).split(/\r{1,2}\n?|\n/).length <= breaks + 1
}

/** Joins a key's pieces into one span, except across a double quote, which may end a JSON string and must stay. */
function joined(text: string, pieces: SecretSpan[]): SecretSpan[] {
  const spans: SecretSpan[] = []
  for (const { from, to } of pieces) {
    const last = spans.at(-1)
    if (last && !text.slice(last.to, from).includes('"')) last.to = to
    else spans.push({ from, to })
  }
  return spans
}

/** Adds a key's END line, and its last line of base 64 if that is quoted and too short for `RUN`. */
function withFooter(text: string, lines: SecretSpan[], footer: SecretSpan): SecretSpan[] {
  const { to } = lines.at(-1)!
  const short = Array.from(text.slice(to, footer.from).matchAll(LAST_LINE), (match) => ({
    from: to + match.index,
    to: to + endOf(match),
  }))
  return [...lines, ...short, footer]
}

function keyAfter(text: string, header: SecretSpan, next: RegExpExecArray | undefined): SecretSpan[] {
  const chain = [header]
  const limit = next?.index ?? text.length
  for (const line of keyLines(text, header.to, limit)) {
    const isFirst = chain.length === 1
    if (!isNear(text, chain.at(-1)!.to, line.from, isFirst ? LONGEST_HEADERS : LONGEST_GAP, isFirst ? 6 : 2)) break
    chain.push(line)
  }
  const { to } = chain.at(-1)!
  if (chain.length > 1 && next?.[1] === 'END' && isNear(text, to, limit, LONGEST_HEADERS, 4)) {
    return withFooter(text, chain, { from: limit, to: endOf(next) })
  }
  const stump = STUMP.exec(text.slice(to, to + 160))
  if (stump && (chain.length > 1 || /MII|b3Bl/.test(stump[0]))) chain.push({ from: to, to: to + stump[0].length })
  return chain.length > 1 ? chain : []
}

/** The end of a key whose start is not shown, as `tail` prints it. */
function keyBefore(text: string, footer: SecretSpan, limit: number): SecretSpan[] {
  const chain: SecretSpan[] = []
  for (const line of keyLines(text, Math.max(limit, footer.from - LONGEST_KEY), footer.from).reverse()) {
    if (!isNear(text, line.to, (chain.at(-1) ?? footer).from, LONGEST_GAP, 2)) break
    chain.push(line)
  }
  return chain.length > 0 ? withFooter(text, chain.reverse(), footer) : []
}

/** The pattern matches the rest of the text, so `locate` runs once, and finds the keys at all BEGIN and END lines. */
export const PRIVATE_KEYS: Rule = {
  pattern: /PRIVATE KEY[^]*|Private-Lines[^]*/,
  locate(text) {
    const fences = [...text.matchAll(FENCE)]
    return fences.flatMap((fence, at) => {
      const span = { from: fence.index, to: endOf(fence) }
      const pieces =
        fence[1] === 'END'
          ? keyBefore(text, span, at > 0 ? endOf(fences[at - 1]) : 0)
          : keyAfter(text, span, fences[at + 1])
      return joined(text, pieces)
    })
  },
}
