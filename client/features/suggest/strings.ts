import { suggest as en } from '../../../locale/en.json'
import { suggest as zh } from '../../../locale/zh.json'
import { translator } from '../../ui/translate.ts'

export const t = translator(en, zh)
