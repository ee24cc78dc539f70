import { preview as previewEn, rerun as en } from '../../../locale/en.json'
import { preview as previewZh, rerun as zh } from '../../../locale/zh.json'
import type { RequestNote } from '../../../src/core/request/notes.ts'
import type { Variant } from '../../../src/features/rerun/routes.ts'
import { translator } from '../../ui/translate.ts'

export const t = translator(en, zh)

/** Places, roles and notes have the names that the preview gives them. */
export const requestWords = translator(previewEn, previewZh)

export const figure = (value: number): string => value.toLocaleString('en')

export const variantName = ({ name }: { name?: Variant['name'] }): string =>
  name ? t('variant', { name }) : t('original')

/** A plugin's own role keeps its name. */
export function roleWord(role: string): string {
  const key = `role.${role}`
  return key in previewEn ? requestWords(key as keyof typeof previewEn) : role
}

/** dsh itself reads an attachment for a rerun, so the preview's notes on images and files do not hold here. */
export const noteWords = (note: RequestNote): string =>
  note === 'images' || note === 'files' ? t(`note.${note}`) : requestWords(`note.${note}`)
