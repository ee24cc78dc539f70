// The page gets a row's text a stretch at a time, so searching is done here too.
import type { RequestRow, RequestRows } from '../../core/request/rows.ts'
import { splitsPair } from '../../core/text.ts'
import { literalPattern } from './pattern.ts'
import type { Excerpt, Matches } from './routes.ts'

const MAX_MATCHES = 1000
const PREVIEW_LENGTH = 1500
const PREVIEW_LINES = 24
const BEFORE_FOCUS = 200

/** Never cuts a character in two, and consecutive excerpts leave nothing out. */
export function excerptOf(text: string, start: number, length: number): Excerpt {
  const [from, to] = [start, start + length].map((at) => Math.min(splitsPair(text, at) ? at - 1 : at, text.length))
  return { text: text.slice(from, to), from, length: text.length }
}

/** A row with only the start of its text, or the stretch where it changed. */
export function previewOf(row: RequestRow): RequestRow & Excerpt {
  const changeAt = row.focus?.[0] ?? 0
  const excerpt = excerptOf(row.text, Math.max(0, changeAt - BEFORE_FOCUS), PREVIEW_LENGTH)
  const text = row.focus || row.type === 'json' ? excerpt.text : excerpt.text.split('\n', PREVIEW_LINES).join('\n')
  return { ...row, ...excerpt, text }
}

export function searchRows(rows: RequestRows, query: string): Matches {
  const pattern = literalPattern(query)
  const found: Matches['found'] = []
  for (let index = 0; index < rows.length && found.length <= MAX_MATCHES; index++) {
    const { head, name, callId, text } = rows.at(index)
    const source = head?.role === 'definition' ? undefined : head?.detail
    const heading = [head?.name, source, head?.callId, name, callId].join('\n')
    if (heading.search(pattern) >= 0) found.push([index, -1])
    for (const match of text.matchAll(pattern)) {
      if (found.push([index, match.index]) > MAX_MATCHES) break
    }
  }
  return { found: found.slice(0, MAX_MATCHES), hasMore: found.length > MAX_MATCHES }
}
