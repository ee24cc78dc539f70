// One search over a whole session. Each part is read once, however many requests held it.
import type { Attempt, SessionLog } from '../../core/log/index.ts'
import { attemptsOf, nextAttempt } from '../../core/request/attempts.ts'
import { isCompletionRoute } from '../../core/request/completion.ts'
import { partIdentity } from '../../core/request/diff.ts'
import type { Label, Passage } from '../../core/request/parts.ts'
import { firstWords } from '../../core/usage/deed.ts'
import type { Ledger, Stay } from '../../core/usage/ledger.ts'
import { answerBlocks } from './answer.ts'
import { excerptOf } from './excerpts.ts'
import { literalPattern } from './pattern.ts'
import type { Hit, SessionMatches } from './routes.ts'

const MAX_HITS = 500
const BEFORE_MATCH = 14
const EXCERPT_LENGTH = 400

type Place = Pick<Hit, 'row' | 'offset' | 'excerpt'>

/** The first match in some passages. A tool's name counts as well as the texts. */
function firstMatch(passages: Pick<Passage, 'text' | 'name'>[], pattern: RegExp, name?: string): Place | undefined {
  for (const [row, { text }] of passages.entries()) {
    const offset = text.search(pattern)
    if (offset < 0) continue
    const excerpt = excerptOf(text, Math.max(0, offset - BEFORE_MATCH), EXCERPT_LENGTH)
    return { row, offset, excerpt: (excerpt.from > 0 ? '…' : '') + firstWords(excerpt.text) }
  }
  const row = passages.findIndex((passage) => ((passage.name ?? name)?.search(pattern) ?? -1) >= 0)
  return row < 0 ? undefined : { row, offset: -1, excerpt: firstWords(passages[row].text) }
}

function requestHit({ part, from, row, offset }: Stay, pattern: RegExp): Hit | undefined {
  const { label, passages } = part
  const place = firstMatch(passages, pattern, label.role === 'definition' ? label.name : undefined)
  if (!place) return undefined
  const spot = { row: row + place.row, offset: place.offset < 0 ? -1 : offset + place.offset }
  return { ...place, ...spot, position: from, list: 'request', head: label }
}

function answerHit(attempt: Attempt, position: number, pattern: RegExp): Hit | undefined {
  const blocks = answerBlocks(attempt)
  const place = firstMatch(blocks, pattern)
  if (!place) return undefined
  const head: Label = { role: 'assistant', name: blocks[place.row].name, tokens: 0 }
  return { ...place, position, list: 'answer', head }
}

/** The stays that the ledger lacks: those of an attempt under way, and what waits for the next request. */
function laterStays(log: SessionLog, ledger: Ledger, attempts: Attempt[]): Stay[] {
  const running = attempts.at(ledger.attempts.length)
  const sent = running ? ledger.newIn(running) : []
  const next = nextAttempt(log)
  // The next request of a raw mode is still a list of messages, and all of them would count as new.
  if (isCompletionRoute(next)) return sent
  const known = new Set(sent.map(({ part }) => partIdentity(part)))
  const waiting = ledger.newIn(next).filter(({ part }) => !known.has(partIdentity(part)))
  return [...sent, ...waiting.map((stay) => ({ ...stay, from: attempts.length }))]
}

/** The first `limit` results of `find` that are defined. */
const firstFound = <Item>(items: Item[], find: (item: Item, at: number) => Hit | undefined, limit: number): Hit[] =>
  items
    .values()
    .map(find)
    .filter((hit) => hit !== undefined)
    .take(limit)
    .toArray()

/** What the model wrote is listed at the attempt that wrote it. All else is listed at the request that it entered. */
export function findInSession(log: SessionLog, ledger: Ledger, query: string): SessionMatches {
  const pattern = literalPattern(query)
  const attempts = attemptsOf(log)
  const stays = [...ledger.stays, ...laterStays(log, ledger, attempts)]
  const inRequest = (stay: Stay) => requestHit(stay, pattern)
  const [first] = firstFound(stays, inRequest, 1)
  const given = stays.filter(({ part }) => part.label.role !== 'assistant')
  const hits = [
    ...(first ? firstFound(given, inRequest, MAX_HITS + 1) : []),
    ...firstFound(attempts, (attempt, position) => answerHit(attempt, position, pattern), MAX_HITS + 1),
  ].sort((a, b) => a.position - b.position)
  return { first, hits: hits.slice(0, MAX_HITS), hasMore: hits.length > MAX_HITS }
}
