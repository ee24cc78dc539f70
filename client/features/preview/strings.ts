import { preview as en, previewEntry as entryEn } from '../../../locale/en.json'
import { preview as zh, previewEntry as entryZh } from '../../../locale/zh.json'
import type { AttemptNumbers } from '../../../src/core/request/attempts.ts'
import { translator } from '../../ui/translate.ts'

export const t = translator({ ...en, ...entryEn }, { ...zh, ...entryZh })

export const count = (value: number): string => value.toLocaleString('en')

/** Neither 0% nor 100% unless it is so. */
export function percent(part: number, whole: number): string {
  if (part <= 0 || whole <= 0) return '0%'
  if (part >= whole) return '100%'
  return part < whole / 100 ? '<1%' : `${Math.min(99, Math.round((100 * part) / whole))}%`
}

export const placeName = (place: AttemptNumbers): string => t(place.attempt > 1 ? 'placeRetry' : 'place', { ...place })

/** A plugin's own role keeps its name. */
export function roleName(role: string): string {
  const key = `role.${role}`
  return key in en ? t(key as keyof typeof en) : role
}
