import { theater as en } from '../../../locale/en.json'
import { theater as zh } from '../../../locale/zh.json'
import { isNoteName } from '../../../src/core/timeline/notes.ts'
import type { Cue, TapeAttempt } from '../../../src/core/timeline/tape.ts'
import { translator } from '../../ui/translate.ts'

export const t = translator(en, zh)

export function cueLabel({ kind, name, isError, sample }: Cue): string {
  if (sample > 0) return t('sample', { number: sample })
  if (kind !== 'note') return t(isError ? 'errorResult' : kind)
  return isNoteName(name) ? t(name) : name
}

export function attemptLabel({ turn, step, attempt }: TapeAttempt): string {
  return t('step', { turn, step }) + (attempt > 1 ? ` · ${t('attempt', { attempt })}` : '')
}
