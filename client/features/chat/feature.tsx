import { chat as en } from '../../../locale/en.json'
import { chat as zh } from '../../../locale/zh.json'
import { CHAT_MODE } from '../../../src/core/ids.ts'
import { holdsToolMarkup } from '../../../src/features/chat/tool-markup.ts'
import { addTurnNote } from '../../harness/turn-notes.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { translator } from '../../ui/translate.ts'
import css from './chat.css'

const t = translator(en, zh)

export function mountChat(): void {
  addStyles(css)
  addTurnNote(CHAT_MODE, 'nothing-ran', holdsToolMarkup, () => (
    <p class="pl-notice pl-chat-note" data-tone="warn" role="note">
      {t('nothingRan')}
    </p>
  ))
}
