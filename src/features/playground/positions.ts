// What the Logprob tab works out from a sample's tokens.
import type { Candidate, TokenTable } from '../../core/tokens/table.ts'

/** The probability of all the tokens that are not listed. NaN when no listed one is known. */
export function leftoverMass(candidates: readonly Candidate[]): number {
  const known = candidates.filter(({ logprob }) => !Number.isNaN(logprob))
  return known.length === 0 ? NaN : Math.max(0, 1 - known.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0))
}

/** Positions from the least certain to the most, without those whose probability is unknown. */
export function leastCertainFirst(table: TokenTable): number[] {
  return Array.from({ length: table.count }, (_, position) => position)
    .filter((position) => !Number.isNaN(table.logprob(position)))
    .sort((a, b) => table.logprob(a) - table.logprob(b))
}

const known = (value: number): number | null => (Number.isNaN(value) ? null : Number(value.toPrecision(6)))

/** Unknown figures are `null`. */
export function positionsJson(table: TokenTable): object[] {
  return Array.from({ length: table.count }, (_, position) => ({
    position: position + 1,
    text: table.text.slice(table.start(position), table.end(position)),
    logprob: known(table.logprob(position)),
    entropy: known(table.entropy(position)),
    candidates: table
      .candidates(position)
      .map(({ token, logprob, sampled }) => ({ token, logprob: known(logprob), sampled })),
  }))
}

/**
 * A spreadsheet reads `=1+1` as a formula, and `007` or `TRUE` as another value, even in quotes. So the cell holds the
 * token as a JSON string, whose own quotes keep it text and show its whitespace.
 */
const tokenCell = (token: string): string => `"${JSON.stringify(token).replaceAll('"', '""')}"`

/** One row for each candidate. The byte order mark makes Excel read it as UTF-8. */
export function positionsCsv(table: TokenTable): string {
  const rows = ['\ufeffposition,rank,token,sampled,logprob,probability']
  for (let position = 0; position < table.count; position++) {
    for (const [rank, { token, sampled, logprob }] of table.candidates(position).entries()) {
      rows.push([position + 1, rank + 1, tokenCell(token), sampled, known(logprob), known(Math.exp(logprob))].join(','))
    }
  }
  return `${rows.join('\r\n')}\r\n`
}
