import { ui as en } from '../../locale/en.json'
import { ui as zh } from '../../locale/zh.json'
import { translator } from './translate.ts'

export const t = translator(en, zh)
