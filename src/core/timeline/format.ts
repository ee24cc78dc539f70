import type { TapeAttempt } from './tape.ts'

const UNKNOWN = '–'
const pad = (value: number) => String(Math.floor(value)).padStart(2, '0')

/** `1:05`, or `2:01:05` from an hour on. */
export function formatClock(ms: number): string {
  const seconds = Math.floor(ms / 1000)
  const hours = Math.floor(seconds / 3600)
  const minutes = Math.floor(seconds / 60) % 60
  return hours > 0 ? `${hours}:${pad(minutes)}:${pad(seconds % 60)}` : `${minutes}:${pad(seconds % 60)}`
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 60_000 ? `${Number((ms / 1000).toFixed(1))} s` : formatClock(ms)
}

export function formatNumber(value: number | null): string {
  if (value === null) return UNKNOWN
  return String(value < 100 ? Number(value.toFixed(1)) : Math.round(value))
}

/** `3.2` for turn 3, step 2, and `3.2 #2` for its second attempt. */
export function formatAttempt({ turn, step, attempt }: Pick<TapeAttempt, 'turn' | 'step' | 'attempt'>): string {
  return `${turn}.${step}${attempt > 1 ? ` #${attempt}` : ''}`
}

/** The position of an offset as a person counts: from 1, with a surrogate pair as one character. */
export function characterNumber(text: string, offset: number): number {
  return text.slice(0, offset).replace(/[\u{10000}-\u{10ffff}]/gu, '.').length + 1
}
