// The geometry of the Usage chart. However long the session, it has a bounded number of columns.
import type { BilledTokens } from '../../../../src/core/usage/billed.ts'
import type { ListedAttempt } from '../../../../src/features/preview/routes.ts'

/** From the bottom of a column up. */
export const SERIES = ['cached', 'input', 'output'] as const
export type TokenSeries = keyof BilledTokens

const MAX_COLUMNS = 200
/** A short session takes up part of the width, so that its bars stay bars. */
const MIN_SLOTS = 16
const BAR_WIDTH = 0.8
/** A count above 0 is never drawn thinner than this, in hundredths of the height. */
const MIN_HEIGHT = 0.6

export interface Columns {
  /** How many attempts share a column. */
  span: number
  /** How many columns fit the width. */
  slots: number
  /** For each column, the position of its tallest attempt, which is the one drawn. */
  drawn: number[]
  /** The tokens of the tallest column. */
  top: number
}

const heightOf = ({ tokens }: ListedAttempt, series: readonly TokenSeries[]): number =>
  series.reduce((sum, name) => sum + (tokens?.[name] ?? 0), 0)

export function columnsOf(attempts: ListedAttempt[], series: readonly TokenSeries[]): Columns {
  const span = Math.max(1, Math.ceil(attempts.length / MAX_COLUMNS))
  const heights = attempts.map((attempt) => heightOf(attempt, series))
  const drawn: number[] = []
  heights.forEach((height, position) => {
    const column = Math.floor(position / span)
    if (drawn[column] === undefined || height > heights[drawn[column]]) drawn[column] = position
  })
  return { span, slots: Math.max(MIN_SLOTS, drawn.length), drawn, top: Math.max(0, ...drawn.map((at) => heights[at])) }
}

/** The bars of one series as an SVG path, on a grid that is `slots` wide and 100 high. */
export function barsOf(
  attempts: ListedAttempt[],
  { drawn, top }: Columns,
  series: readonly TokenSeries[],
  name: TokenSeries,
): string {
  const below = series.slice(0, series.indexOf(name))
  const bars = drawn.map((position, column) => {
    const [base, own] = [below, [name]].map((names) => (100 * heightOf(attempts[position], names)) / (top || 1))
    if (own === 0) return ''
    return `M${column + (1 - BAR_WIDTH) / 2} ${(100 - base).toFixed(2)}h${BAR_WIDTH}v-${Math.max(own, MIN_HEIGHT).toFixed(2)}h-${BAR_WIDTH}z`
  })
  return bars.join('')
}
