/** The lowest probability of each shade, likeliest first. Blue to orange, which every common colour blindness tells apart. */
export const SHADE_FLOORS = [0.6, 0.25, 0.08, 0.02, 0]

/** The index into `SHADE_FLOORS`, or -1 for an unknown probability. */
export const shadeOf = (logprob: number): number => SHADE_FLOORS.findIndex((floor) => Math.exp(logprob) >= floor)

/** Never rounds to certainty or to nothing. */
export function formatProbability(probability: number): string {
  if (Number.isNaN(probability)) return '–'
  if (probability > 0.999) return '>99.9%'
  return probability < 0.001 ? '<0.1%' : `${(probability * 100).toFixed(1)}%`
}
