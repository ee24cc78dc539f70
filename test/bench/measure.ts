export const median = (values) => percentile(values, 0.5)

export const percentile = (values, fraction) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))]

/** The shortest of several runs, in milliseconds: the one that the rest of the machine disturbed least. */
export async function bestOf(runs, action) {
  let best = Infinity
  for (let run = 0; run < runs; run++) {
    const started = performance.now()
    await action()
    best = Math.min(best, performance.now() - started)
  }
  return best
}

const round = (value) =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)))

export const ms = (value) => `${round(value)} ms`

/** Prints one figure, with whether it meets its target (`atMost` or `atLeast`) and the raw numbers behind it. */
export function report(label, value, { unit = '×', atMost, atLeast, detail = '' } = {}) {
  const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity)
  const bound = atMost === undefined ? atLeast !== undefined && `≥ ${round(atLeast)}` : `≤ ${round(atMost)}`
  const target = bound ? `${isMet ? 'met' : 'MISSED'} ${bound}` : ''
  console.log(`${label.padEnd(62)} ${`${round(value)} ${unit}`.padStart(16)}  ${target.padEnd(16)} ${detail}`.trimEnd())
}
