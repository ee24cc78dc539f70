// What differs between two requests, as rows.
import { diffLines } from 'diff'
import { commonPrefixLength, commonSuffixLength } from '../text.ts'
import { isSameKind, isSamePart, numbered, type Part, wholeText } from './parts.ts'
import { headOf, type RequestRow } from './rows.ts'

const CONTEXT_LINES = 2
/** Past so many changed lines, a text counts as replaced: the search for the shortest diff is quadratic. */
const MAX_CHANGED_LINES = 400

/** A run of parts that were dropped, and the run that took their place. Both are indexes. */
interface Hunk {
  removed: number[]
  added: number[]
}

/**
 * What a part is matched by. Requests of one log share their message objects, so a message is its own key. Each request
 * header has its own copy of the system prompt and tools, so those are matched by their text.
 */
export const partIdentity = (part: Part): unknown =>
  part.section === 'messages' ? part : `${part.label.name}\n${wholeText(part)}`

/**
 * The hunks between two requests. One pass is enough, as messages never change order. A tool that moved is removed and
 * added.
 */
function align(before: Part[], after: Part[]): Hunk[] {
  const [oldKeys, newKeys] = [before.map(partIdentity), after.map(partIdentity)]
  const [inOld, inNew] = [new Set(oldKeys), new Set(newKeys)]
  const hunks: Hunk[] = []
  let hunk: Hunk | undefined
  for (let old = 0, now = 0; old < before.length || now < after.length;) {
    if (old < before.length && now < after.length && isSamePart(before[old], after[now])) {
      hunk = undefined
      inOld.delete(oldKeys[old++])
      inNew.delete(newKeys[now++])
      continue
    }
    if (!hunk) hunks.push((hunk = { removed: [], added: [] }))
    const isAddition = old === before.length || (inNew.has(oldKeys[old]) && !inOld.has(newKeys[now]))
    if (isAddition) {
      inNew.delete(newKeys[now])
      hunk.added.push(now++)
    } else {
      inOld.delete(oldKeys[old])
      hunk.removed.push(old++)
    }
  }
  return hunks
}

/** Marks what lies between the start and the end that both texts share. */
function focusOnDifference(removed: RequestRow, added: RequestRow): void {
  const [a, b] = [removed.text, added.text]
  const start = commonPrefixLength(a, b)
  const end = commonSuffixLength(a, b, start)
  removed.focus = [start, a.length - end]
  added.focus = [start, b.length - end]
}

/** The lines of an unchanged stretch that stand next to a change. */
function contextRows(text: string, isFirst: boolean, isLast: boolean): RequestRow[] {
  const lines = text.split('\n')
  const [above, below] = [isFirst ? 0 : CONTEXT_LINES, isLast ? 0 : CONTEXT_LINES]
  if (lines.length <= above + below + 1) return [{ type: 'lines', change: 'same', text }]
  const same = (kept: string[]): RequestRow[] =>
    kept.length > 0 ? [{ type: 'lines', change: 'same', text: kept.join('\n') }] : []
  const skipped: RequestRow = { type: 'lines', change: 'skipped', lines: lines.length - above - below, text: '' }
  return [...same(lines.slice(0, above)), skipped, ...same(lines.slice(lines.length - below))]
}

function editRows(before: string, after: string): RequestRow[] {
  const changes = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  const rows: RequestRow[] = []
  changes.forEach(({ value, added, removed }, at) => {
    const text = value.endsWith('\n') ? value.slice(0, -1) : value
    if (!added && !removed) return void rows.push(...contextRows(text, at === 0, at === changes.length - 1))
    const row: RequestRow = { type: 'lines', change: added ? 'added' : 'removed', text }
    if (added && rows.at(-1)?.change === 'removed') focusOnDifference(rows.at(-1)!, row)
    rows.push(row)
  })
  return rows
}

/** Whether `b` is a new version of `a`, and not another part. */
function isEdit(a: Part, b: Part): boolean {
  const hasSameOrigin = a.label.detail === b.label.detail && a.label.callId === b.label.callId
  return isSameKind(a, b) && (a.section !== 'messages' || hasSameOrigin)
}

/** `clean` is applied to each text while it is whole, as a secret that a diff has cut up can no longer be masked. */
export function diffRows(before: Part[], after: Part[], clean = (text: string) => text): RequestRow[] {
  const [oldNumbers, newNumbers] = [numbered(before), numbered(after)]
  const wholeRows = (part: Part, number: number | undefined, change: RequestRow['change']): RequestRow[] =>
    part.passages.map((passage, at) => ({
      ...passage,
      text: clean(passage.text),
      change,
      head: at === 0 ? headOf(part, number) : undefined,
    }))

  return align(before, after).flatMap(({ removed, added }) => {
    const rows: RequestRow[][] = []
    let next = 0
    for (const old of removed) {
      const [was, now] = [before[old], after[added[next]]]
      if (!now || !isEdit(was, now)) {
        rows.push(wholeRows(was, oldNumbers[old], 'removed'))
        continue
      }
      const head = headOf(now, newNumbers[added[next++]])
      rows.push(
        [{ type: 'lines', head, change: 'edited', text: '' }],
        editRows(clean(wholeText(was)), clean(wholeText(now))),
      )
    }
    for (const index of added.slice(next)) rows.push(wholeRows(after[index], newNumbers[index], 'added'))
    return rows.flat()
  })
}
