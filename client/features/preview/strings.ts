import { preview as en, previewEntry as entryEn } from '../../../locale/en.json'
import { preview as zh, previewEntry as entryZh } from '../../../locale/zh.json'
import type { AttemptNumbers } from '../../../src/core/request/attempts.ts'
import type { Head } from '../../../src/core/request/rows.ts'
import type { BilledTokens } from '../../../src/core/usage/billed.ts'
import { formatCount, formatShare } from '../../../src/core/usage/format.ts'
import { translator } from '../../ui/translate.ts'

export const t = translator({ ...en, ...entryEn }, { ...zh, ...entryZh })

export { formatCount as count, formatShare as percent }

const SHORT = new Intl.NumberFormat('en', { notation: 'compact' })

/** Such as `1.2K`. */
export const shortCount = (value: number): string => SHORT.format(value)

export function tokensText(tokens: BilledTokens | undefined, format = formatCount): string {
  if (!tokens) return t('notBilled')
  return t('stepTokens', { input: format(tokens.input), cached: format(tokens.cached), output: format(tokens.output) })
}

export const placeName = (place: AttemptNumbers): string => t(place.attempt > 1 ? 'placeRetry' : 'place', { ...place })

/** A plugin's own role keeps its name. */
export function roleName(role: string): string {
  const key = `role.${role}`
  return key in en ? t(key as keyof typeof en) : role
}

/** Such as `message 4 (tool result read)`. */
export function partName({ role, name, number }: Pick<Head, 'role' | 'name' | 'number'>): string {
  const label = [roleName(role), name].filter(Boolean).join(' ')
  return number ? t('message', { number, label }) : label
}

/** Where a part came from: its tool, who injected it, or else its role. */
export function sourceName({ role, name, detail }: Head): string {
  if (name && (role === 'tool' || role === 'assistant' || role === 'definition')) return t(`source.${role}`, { name })
  return detail ? t('injected', { source: detail }) : roleName(role)
}
