export const formatCount = (value: number): string => value.toLocaleString('en')

/** A percentage that is neither 0% nor 100% unless it is so. */
export function formatShare(part: number, whole: number): string {
  if (part <= 0 || whole <= 0) return '0%'
  if (part >= whole) return '100%'
  return part < whole / 100 ? '<1%' : `${Math.min(99, Math.round((100 * part) / whole))}%`
}
