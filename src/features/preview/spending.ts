import { numbered, type Part } from '../../core/request/parts.ts'
import { headOf, startRows } from '../../core/request/rows.ts'
import type { Spending } from './routes.ts'

const DEAREST = 8
const START_LENGTH = 120

function shareOf({ section, label }: Part): keyof Spending['shares'] {
  if (label.role === 'system') return 'system'
  if (section === 'tools') return 'tools'
  return label.role === 'tool' ? 'results' : 'history'
}

/** Where the estimated tokens of a request go. */
export function spendingOf(parts: Part[]): Spending {
  const shares = { system: 0, tools: 0, history: 0, results: 0 }
  for (const part of parts) shares[shareOf(part)] += part.label.tokens
  const numbers = numbered(parts)
  const starts = startRows(parts)
  const dearestFirst = [...parts.keys()].sort((a, b) => parts[b].label.tokens - parts[a].label.tokens)
  const dearest = (...sections: Part['section'][]) =>
    dearestFirst.filter((index) => sections.includes(parts[index].section)).slice(0, DEAREST)
  const entry = (index: number) => ({ ...headOf(parts[index], numbers[index]), row: starts[index] })
  return {
    shares,
    dearestTools: dearest('tools').map(entry),
    dearestMessages: dearest('messages', 'prompt').map((index) => ({
      ...entry(index),
      start: parts[index].passages[0].text.slice(0, START_LENGTH),
    })),
  }
}
