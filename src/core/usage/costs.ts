// What each kind of content cost over a whole session. A part is paid for in every request that holds it.
import type { Attempt } from '../log/index.ts'
import { type AttemptNumbers, billedOf, wasSent } from '../request/attempts.ts'
import type { Label } from '../request/parts.ts'
import type { Ledger, Stay } from './ledger.ts'

export type CostKind = 'system' | 'schemas' | 'results' | 'injected' | 'prompts' | 'answers'

export interface CostSource {
  kind: CostKind
  /** The tool that gave the results, or who injected the context. */
  name?: string
}

export interface Cost extends CostSource {
  /** How many parts entered a request. */
  parts: number
  /** The input tokens of all requests together that fall to these parts. */
  tokens: number
}

export interface PartCost extends CostSource {
  /** Where the part entered: the attempt, and the row of its request. */
  at: AttemptNumbers
  row: number
  start: string
  /** The estimated tokens of the part itself, and how many of the counted requests held it. */
  size: number
  requests: number
  tokens: number
}

export interface Costs {
  /**
   * `billed`: only requests with a billed count are counted, each with its estimate scaled to that count.
   * `estimated`: no request has one, so all figures are plain estimates.
   */
  basis: 'billed' | 'estimated'
  /** The sum of `rows`. On the billed basis it is the fresh and cached input of the session's steps. */
  total: number
  /** The dearest first. */
  rows: Cost[]
  dearest: PartCost[]
}

const DEAREST_PARTS = 8
const START_LENGTH = 120

export function costSourceOf({ role, name, detail }: Label): CostSource {
  if (role === 'system') return { kind: 'system' }
  if (role === 'definition') return { kind: 'schemas' }
  if (role === 'tool') return { kind: 'results', name }
  if (detail) return { kind: 'injected', name: detail }
  return { kind: role === 'assistant' ? 'answers' : 'prompts' }
}

/** For each position, the sum of all values before it. One longer than `values`. */
function runningSums(values: number[]): number[] {
  const sums = [0]
  values.forEach((value, at) => sums.push(sums[at] + value))
  return sums
}

/** Rounds the rows' tokens so that they still add up to their rounded sum. */
function rounded(rows: Cost[]): Cost[] {
  const sums = runningSums(rows.map(({ tokens }) => tokens)).map(Math.round)
  return rows.map((row, at) => ({ ...row, tokens: sums[at + 1] - sums[at] }))
}

const byTokens = (a: { tokens: number }, b: { tokens: number }) => b.tokens - a.tokens

export function costsOf({ attempts, estimates, stays }: Ledger): Costs {
  const billedInput = (attempt: Attempt) => billedOf(attempt)?.input || 0
  const basis = attempts.some((attempt) => billedInput(attempt) > 0) ? 'billed' : 'estimated'
  const scales = attempts.map((attempt, at) =>
    basis === 'billed' ? billedInput(attempt) / Math.max(1, estimates[at]) : Number(wasSent(attempt)),
  )
  const [scaled, counted] = [scales, scales.map(Math.sign)].map(runningSums)
  const during = (sums: number[], { from, to }: Stay) => sums[Math.min(to, attempts.length)] - sums[from]
  const costed = stays
    .map((stay) => ({ stay, tokens: stay.part.label.tokens * during(scaled, stay) }))
    .filter(({ tokens }) => tokens > 0)

  const groups = new Map<string, Cost>()
  for (const { stay, tokens } of costed) {
    const source = costSourceOf(stay.part.label)
    const key = `${source.kind} ${source.name ?? ''}`
    const group = groups.get(key) ?? { ...source, parts: 0, tokens: 0 }
    group.parts++
    group.tokens += tokens
    groups.set(key, group)
  }

  function partCost({ stay, tokens }: (typeof costed)[number]): PartCost {
    const { turn, step, attempt } = attempts[stay.from]
    const { label, passages } = stay.part
    const start = passages[0].text.slice(0, START_LENGTH).toWellFormed()
    const figures = { size: label.tokens, requests: during(counted, stay), tokens: Math.round(tokens) }
    return { ...costSourceOf(label), at: { turn, step, attempt }, row: stay.row, start, ...figures }
  }

  const rows = rounded([...groups.values()].sort(byTokens))
  const messages = costed.filter(({ stay }) => stay.part.section === 'messages' || stay.part.section === 'prompt')
  const dearest = messages.sort(byTokens).slice(0, DEAREST_PARTS).map(partCost)
  return { basis, total: rows.reduce((sum, { tokens }) => sum + tokens, 0), rows, dearest }
}
