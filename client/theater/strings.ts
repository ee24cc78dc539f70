import { theater as en } from '../../locale/en.json'
import { theater as zh } from '../../locale/zh.json'
import type { Cue, Take } from '../../src/theater/tape.ts'
import { translator } from '../ui/translate.ts'

export const t = translator(en, zh)

const NOTES = ['failed', 'aborted', 'error', 'max-tokens', 'blocked', 'interrupted', 'compaction', 'fork'] as const

export function cueLabel({ kind, name, isError }: Cue): string {
  if (kind !== 'note') return t(isError ? 'errorResult' : kind)
  const known = NOTES.find((note) => note === name)
  return known ? t(known) : name
}

export function takeLabel({ turn, step, attempt }: Take): string {
  return t('step', { turn, step }) + (attempt > 1 ? ` · ${t('attempt', { attempt })}` : '')
}
