/* Finds secrets in tables whose header names a column of them: CSV, Markdown, and what database shells print. */
import { fitsLabel, labelNamed } from './labels.ts'
import { isKeyword, isMixed, isPredicate, looksRandom } from './looks.ts'
import { endOf, type Rule, type SecretSpan } from './spans.ts'

const HEAD =
  /(?:password|passwd|secret|api[_ ]?key|token|密[码碼])(?: {0,32}(?:[|\t\v]|,(?=\w))|(?= {0,32}[\r\n])(?<=[,|\t\v] {0,32}[\w ]{0,24}\S))/i
const LINE = /(?:\r{1,2}\n?|\n)([^\r\n"\\]{1,400})/y
const NAMES_ONLY = /^[\p{L}\d_ ,|\t\v.:/+-]+$/u

function lineAround(text: string, at: number): SecretSpan {
  let [from, to] = [at, at]
  while (from > 0 && at - from < 160 && !'\r\n"'.includes(text[from - 1])) from--
  while (to < text.length && to - at < 160 && !'\r\n'.includes(text[to])) to++
  return { from, to }
}

function cellsBelow(text: string, head: SecretSpan, at: number, search: { lastIndex: number }): SecretSpan[] {
  const line = text.slice(head.from, head.to)
  const separator = /[|\t\v]|,(?! )/.exec(line.replace(/^[\d\s]+[\t\v]/, ''))?.[0]
  if (!separator || !NAMES_ONLY.test(line) || line.endsWith(',')) return []
  const names = line.split(separator)
  const column = text.slice(head.from, at).split(separator).length - 1
  const label = labelNamed(names[column].trim())
  if (!label || names.filter((name) => name.trim()).length < 2) return []

  const secrets: SecretSpan[] = []
  LINE.lastIndex = head.to
  for (let row = LINE.exec(text); row; row = LINE.exec(text)) {
    const cells = row[1].split(separator)
    if (cells.length !== names.length && !/[=-]{3}[\s|+]?$/.test(row[1])) break
    search.lastIndex = endOf(row)
    const cell = cells[column]?.trim() ?? ''
    const isValue =
      isMixed(cell) || looksRandom(cell, 8) || (separator === ',' && !isKeyword(cell) && !isPredicate(cell))
    if (cell.length < 4 || cell.includes(' ') || !isValue || !fitsLabel(label, cell)) continue
    const from = endOf(row) - cells.slice(column).join(separator).length + cells[column].indexOf(cell)
    secrets.push({ from, to: from + cell.length })
  }
  return secrets
}

export const COLUMNS: Rule = {
  pattern: HEAD,
  locate(text, match, search) {
    const head = lineAround(text, match.index)
    search.lastIndex = head.to
    return cellsBelow(text, head, match.index, search)
  },
}
