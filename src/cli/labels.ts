import en from '../../locale/en.json' with { type: 'json' }
import { isNoteName } from '../core/timeline/notes.ts'
import type { Cue } from '../core/timeline/tape.ts'
import { oneLine } from './terminal.ts'

const KINDS = {
  prompt: 'prompt',
  context: 'context',
  text: 'text',
  reasoning: 'reasoning',
  call: 'tool call',
  result: 'tool result',
}

export function labelOf({ kind, name, isError, sample }: Cue): string {
  if (kind === 'note') return isNoteName(name) ? en.theater[name].toLowerCase() : oneLine(name)
  if (sample > 0) return `${KINDS[kind]} sample ${sample}`
  return `${KINDS[kind]} ${oneLine(name)}`.trimEnd() + (isError ? ' (error)' : '')
}

export const MASKED = 'Secrets are masked. --no-mask leaves them in.'
export const CLOCKLESS = 'The log has no clock for some deltas'
