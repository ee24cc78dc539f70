import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { RequestView } from '../../../src/features/preview/routes.ts'
import { count, t } from './strings.ts'

/** Names each field that dsh added to the body. The rows below it are what the log gives of `dsh_session_log`. */
export function ExtensionSummary(props: { extensions: RequestView['extensions'] }): JSX.Element {
  return (
    <div class="pl-preview-change">
      <For each={props.extensions} fallback={t('noExtensions')}>
        {({ name, status, afterSeq = 0, throughSeq = 0, bytes }) => (
          <div>
            <div class="pl-preview-line">
              <code class="pl-preview-name">{name}</code>
              <span class="pl-chip pl-preview-role">{t('notPrompt')}</span>
              <Show when={bytes}>
                {t('deliveredEvents', { from: afterSeq + 1, to: throughSeq, bytes: count(bytes ?? 0) })}
              </Show>
            </div>
            <span class="pl-muted">
              {t(name)} {name === 'dsh_session_log' && t(`delivery.${status}`)}
            </span>
          </div>
        )}
      </For>
    </div>
  )
}
