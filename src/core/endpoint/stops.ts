const MEANINGS: Record<string, string> = { '\\n': '\n', '\\t': '\t', '\\\\': '\\' }
const ESCAPES = Object.fromEntries(Object.entries(MEANINGS).map(([escape, meaning]) => [meaning, escape]))

/** Reads `\n`, `\t` and `\\` in typed stop sequences. Any other backslash stays, and empty rows are dropped. */
export function parseStops(rows: readonly string[]): string[] {
  return rows.filter((row) => row !== '').map((row) => row.replace(/\\[nt\\]/g, (escape) => MEANINGS[escape]))
}

/** The row that `parseStops` reads as `stop`. */
export function formatStop(stop: string): string {
  return stop.replace(/[\n\t\\]/g, (character) => ESCAPES[character])
}
