// Why the cached prefix broke at an attempt, and how many tokens that had been sent before were billed afresh.
import type { Attempt, SessionLog } from '../log/index.ts'
import { billedOf } from '../request/attempts.ts'
import { estimateTokens } from '../request/estimate.ts'
import type { Template } from '../request/gemini/prompt.ts'
import { isSameKind, type Part, tokensOf, wholeText } from '../request/parts.ts'
import { type Change, changeBetween } from '../request/prefix.ts'
import { rebuildRequest } from '../request/rebuild.ts'
import { commonPrefixLength, commonSuffixLength } from '../text.ts'
import { countWhile } from '../timeline/tape.ts'

export type BreakCause = 'model' | 'compaction' | 'pruning' | 'images' | 'system' | 'tools' | 'prompt' | 'message'

export interface PrefixBreak {
  cause: BreakCause
  /** The first part that differs from the request before. */
  first: Change['first']
  /** Estimated tokens: of the request, of all in it that the one before held too, and of the start that they share. */
  total: number
  repeated: number
  kept: number
}

export interface Rebilled {
  tokens: number
  /** False where the attempt has no billed count, so that `tokens` rests on the estimates alone. */
  isScaled: boolean
}

const EVENT_CAUSES = new Map<string, BreakCause>([
  ['compaction/summary', 'compaction'],
  ['compaction/prune', 'pruning'],
  ['image/offload', 'images'],
])

function causeOf({ entries }: SessionLog, previous: Attempt, attempt: Attempt, change: Change): BreakCause {
  const { isOtherCache, first } = change
  if (isOtherCache) return 'model'
  if (first?.role === 'system') return 'system'
  if (first?.role === 'definition') return 'tools'
  const [from, to] = [previous, attempt].map(({ seq }) => countWhile(entries.length, (at) => entries[at].seq < seq))
  const types = new Set(entries.slice(from, to).flatMap((entry) => (entry.kind === 'marker' ? entry.type : [])))
  const logged = EVENT_CAUSES.entries().find(([type]) => types.has(type))
  return logged?.[1] ?? (first?.number === undefined ? 'prompt' : 'message')
}

/** The tokens at the start and the end of `part` that its earlier version had too. */
function sharedTokens(part: Part, earlier: Part | undefined): number {
  if (!earlier) return 0
  const [old, now] = [wholeText(earlier), wholeText(part)]
  if (old === now) return part.label.tokens
  const start = commonPrefixLength(old, now)
  return estimateTokens(now.slice(0, start) + now.slice(now.length - commonSuffixLength(old, now, start)))
}

function repeatedTokens(before: Part[], after: Part[]): number {
  const known = new Set(before)
  const versioned = before.filter(({ section }) => section !== 'messages')
  const earlierVersion = (part: Part) =>
    part.section === 'messages' ? undefined : versioned.find((other) => isSameKind(other, part))
  const tokensOfPart = (part: Part) => (known.has(part) ? part.label.tokens : sharedTokens(part, earlierVersion(part)))
  return after.reduce((sum, part) => sum + tokensOfPart(part), 0)
}

/** Describes the break at `attempt`, for which `brokePrefix` is true. */
export function prefixBreak(log: SessionLog, previous: Attempt, attempt: Attempt, template?: Template): PrefixBreak {
  const [before, after] = [previous, attempt].map((each) => rebuildRequest(log, each, template))
  const change = changeBetween(before, after)
  return {
    cause: causeOf(log, previous, attempt, change),
    first: change.first,
    total: tokensOf(after.parts),
    repeated: repeatedTokens(before.parts, after.parts),
    kept: change.isOtherCache ? 0 : change.keptTokens,
  }
}

/**
 * The repeated tokens that the cache did not serve in `paying`: the attempt of the break, or the retry that was billed
 * for it. With a billed count, it is the repeated share of that count less the cache hits, so never above the fresh
 * input.
 */
export function rebilledBy({ total, repeated, kept }: PrefixBreak, paying: Attempt): Rebilled {
  const billed = billedOf(paying)
  if (!billed?.input) return { tokens: Math.max(0, repeated - kept), isScaled: false }
  const share = Math.min(1, repeated / Math.max(1, total))
  return { tokens: Math.max(0, Math.round(billed.input * share - billed.cached)), isScaled: true }
}
