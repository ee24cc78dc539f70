import { why as en } from '../../../../locale/en.json'
import { why as zh } from '../../../../locale/zh.json'
import type { Proportion } from '../../../../src/core/trial/statistics.ts'
import type { PiecePlace } from '../../../../src/core/trial/why/report.ts'
import { translator } from '../../../ui/translate.ts'
import { requestWords, roleWord, t as rerunWords } from '../strings.ts'

export const t = translator(en, zh)

export const rateText = (count: Proportion): string => rerunWords('rate', { ...count })

function subjectOf({ kind, role, tool = '', source }: PiecePlace): string {
  if (kind !== 'text') return t(`in.${kind}`, { tool })
  if (role === 'user' && source) return t('in.context', { source })
  const key = `in.${role === 'definition' ? 'description' : role}`
  return key in en ? t(key as keyof typeof en, { tool }) : roleWord(role)
}

export function placeText(place: PiecePlace): string {
  const { turn, step, file, line } = place
  const when = turn && step && requestWords('place', { turn, step })
  return [when, subjectOf(place), file, line && t('line', { line })].filter(Boolean).join(' · ')
}
