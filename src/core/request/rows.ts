// A request, or its body, as the rows of a list.
import { type Label, numbered, type Part } from './parts.ts'

export type Head = Label & { number?: number }

/** One block of text in a list. A part is a row with a `head`, and the rows after it up to the next. */
export interface RequestRow {
  /** On the first row of a section, with how many parts it has. */
  section?: { name: Part['section']; size: number }
  head?: Head
  /** A block type; `schema` for a tool; `json` in a body; `lines` in an edit. */
  type: string
  name?: string
  callId?: string
  /** In a diff, what became of the row. An `edited` row has no text: it heads the rows that show the edit. */
  change?: 'added' | 'removed' | 'edited' | 'same' | 'skipped'
  /** How many unchanged lines a `skipped` row stands for. */
  lines?: number
  /** The characters that differ from the other side. */
  focus?: [from: number, to: number]
  text: string
}

/** Rows are made when asked for, so that a page of a huge request costs no more than one of a small request. */
export interface RequestRows {
  length: number
  at(index: number): RequestRow
}

export const listRows = (rows: RequestRow[]): RequestRows => ({ length: rows.length, at: (index) => rows[index] })

/** The row at which each part starts, and last the number of rows. */
export function startRows(parts: Part[]): number[] {
  const starts = [0]
  parts.forEach(({ passages }, index) => starts.push(starts[index] + passages.length))
  return starts
}

export const headOf = ({ label }: Part, number: number | undefined): Head => ({ ...label, number })

export function requestRows(parts: Part[]): RequestRows {
  const numbers = numbered(parts)
  const starts = startRows(parts)
  const owners = new Uint32Array(starts[parts.length])
  const sections = new Map<Part['section'], { first: number; size: number }>()
  parts.forEach(({ section }, index) => {
    owners.fill(index, starts[index], starts[index + 1])
    if (!sections.has(section)) sections.set(section, { first: index, size: 0 })
    sections.get(section)!.size++
  })

  function at(row: number): RequestRow {
    const index = owners[row]
    const part = parts[index]
    const passage = part.passages[row - starts[index]]
    if (row > starts[index]) return passage
    const { first, size } = sections.get(part.section)!
    const section = first === index ? { name: part.section, size } : undefined
    return { ...passage, section, head: headOf(part, numbers[index]) }
  }
  return { length: owners.length, at }
}

const LONG_LISTS = new Set(['messages', 'tools'])

function indented(value: unknown, indent: string): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', `\n${indent}`)
}

/** Joined by line feeds, the rows are the body as indented JSON. Each message and each tool is one row. */
export function bodyRows(body: object): RequestRows {
  const members = Object.entries(body).filter(([, value]) => value !== undefined)
  const texts: (() => string)[] = [() => '{']
  members.forEach(([key, value], position) => {
    const comma = position < members.length - 1 ? ',' : ''
    if (!LONG_LISTS.has(key) || value.length === 0) {
      texts.push(() => `  "${key}": ${indented(value, '  ')}${comma}`)
      return
    }
    const items: unknown[] = value
    texts.push(() => `  "${key}": [`)
    items.forEach((item, at) => texts.push(() => `    ${indented(item, '    ')}${at < items.length - 1 ? ',' : ''}`))
    texts.push(() => `  ]${comma}`)
  })
  texts.push(() => '}')
  return { length: texts.length, at: (index) => ({ type: 'json', text: texts[index]() }) }
}
