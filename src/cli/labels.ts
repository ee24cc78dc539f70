import type { Cue } from '../theater/tape.ts'
import { oneLine } from './terminal.ts'

const KINDS = {
  prompt: 'prompt',
  context: 'context',
  text: 'text',
  reasoning: 'reasoning',
  call: 'tool call',
  result: 'tool result',
}

const NOTES = new Map([
  ['failed', 'attempt failed'],
  ['aborted', 'cancelled'],
  ['error', 'turn failed'],
  ['max-tokens', 'stopped at the token limit'],
  ['fork', 'the fork starts here'],
])

export function labelOf({ kind, name, isError }: Cue): string {
  if (kind === 'note') return NOTES.get(name) ?? oneLine(name)
  return `${KINDS[kind]} ${oneLine(name)}`.trimEnd() + (isError ? ' (error)' : '')
}

export const CLOCKLESS = 'The log has no clock for some deltas'
