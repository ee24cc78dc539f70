// The inputs that every benchmark of a session shares, and the report of how a cost grows with them.
import { report } from './measure.ts'

/** `BENCH_SEED` gives other logs, which shows whether a figure holds for inputs that nothing was tuned to. */
export const SEED = Number(process.env.BENCH_SEED ?? 2027)

/** Deltas in a small log, a large one and one ten times larger. A tiny turn has three, in about 2 kB of other events. */
export const SHAPES = {
  mixed: [10_000, 100_000, 1_000_000],
  cjk: [10_000, 100_000, 1_000_000],
  'huge-block': [10_000, 100_000, 1_000_000],
  'long-line': [10_000, 100_000, 1_000_000],
  'tiny-turns': [1000, 10_000, 100_000],
}

export const parseLines = (text) => text.split('\n').map((line) => line && JSON.parse(line))

const short = (value) => String(Number(value.toPrecision(value >= 100 ? 3 : 2)))

/** Collects one figure for each size, in rising order, under each label. */
export function createGrowth() {
  const series = new Map()
  return {
    add: (label, ours, floor) => series.set(label, [...(series.get(label) ?? []), { ours, floor }]),
    /** Prints the ratios to the floor, and what the last tenfold costs: 10× is linear, and 100× is the square. */
    print() {
      for (const [label, points] of series) {
        const [large, largest] = points.slice(-2)
        const ratios = points.map(({ ours, floor }) => `${short(ours / floor)}×`).join(' ')
        const detail = `${ratios} the floor (${points.map(({ ours }) => short(ours)).join(', ')} ms)`
        report(`${label}: growth`, largest.ours / large.ours, { atMost: 20, detail })
      }
      series.clear()
    },
  }
}
