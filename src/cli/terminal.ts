import { once } from 'node:events'
import { styleText } from 'node:util'

/** Controls that a terminal would act on, and marks that reorder text. Tabs and line ends are kept. */
const UNSAFE = /\r(?!\n)|[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

function escapeOne(character: string): string {
  const code = character.charCodeAt(0)
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, '0')}`
}

/** Text from a log, with every control character made visible. */
export function safe(text: string): string {
  return text.replace(UNSAFE, escapeOne)
}

export function oneLine(text: string): string {
  return safe(text.replace(/\s+/g, ' '))
}

/** Node leaves the colour out for a pipe and under `NO_COLOR`. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return text === '' ? '' : styleText(style, text)
}

export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain')
}

/**
 * `JSON.stringify` escapes only the first 32 control characters. `safe` escapes the others in JSON's own notation, so
 * the value is unchanged.
 */
export function writeJson(value: unknown): Promise<void> {
  return write(`${safe(JSON.stringify(value, null, 2))}\n`)
}

export function warn(message: string): void {
  process.stderr.write(`promptlab: ${safe(message)}\n`)
}

/** Aligned columns. Those listed in `right` are aligned to the right. */
export function table(rows: string[][], right: number[] = []): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0))
  const pad = (cell: string, column: number) =>
    right.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column])
  return rows.map((row) => row.map(pad).join('  ').trimEnd())
}

/** A `table` whose first row, the headings, and last row, the total, are bold. */
export const totalledTable = (rows: string[][], right: number[]): string[] =>
  table(rows, right).map((line, at) => (at === 0 || at === rows.length - 1 ? paint('bold', line) : line))
