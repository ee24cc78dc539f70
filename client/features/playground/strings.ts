import { playground as en } from '../../../locale/en.json'
import { playground as zh } from '../../../locale/zh.json'
import { translator } from '../../ui/translate.ts'

export const t = translator(en, zh)
