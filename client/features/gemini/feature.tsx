import type { JSX } from '@solidjs/web'
import { Show } from 'solid-js'
import { gemini as en } from '../../../locale/en.json'
import { gemini as zh } from '../../../locale/zh.json'
import type { EndpointInfo } from '../../../src/core/endpoint/target.ts'
import { GEMINI_MODE } from '../../../src/core/ids.ts'
import { viewConfig } from '../../api/status.ts'
import { replaceModelButton } from '../../harness/model-button.tsx'
import { addSessionView } from '../../harness/slots.tsx'
import { translator } from '../../ui/translate.ts'
import { GeminiNotes } from './notes.tsx'

const t = translator(en, zh)

function ModelLabel(): JSX.Element {
  return (
    <Show when={viewConfig<EndpointInfo>('gemini')} keyed>
      {({ model, host }) => (
        <span title={t('modelHint', { model, host })}>
          {model} · {host}
        </span>
      )}
    </Show>
  )
}

export function mountGemini(): void {
  replaceModelButton(GEMINI_MODE, ModelLabel)
  addSessionView('aboveComposer', 'gemini-notes', (props) => (
    <Show when={props.session.mode() === GEMINI_MODE && !props.session.blank()}>
      <GeminiNotes session={props.session} />
    </Show>
  ))
}
