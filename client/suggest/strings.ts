import { suggest as en } from '../../locale/suggest.en.json'
import { suggest as zh } from '../../locale/suggest.zh.json'
import { translator } from '../ui/translate.ts'

export const t = translator(en, zh)
