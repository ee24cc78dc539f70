import type { JSX } from '@solidjs/web'
import { createSignal, For, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { sessionsRoute } from '../../../src/features/theater/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { aria, Button, Icon, Notice } from '../../ui/controls.tsx'
import { UPLOAD } from '../../ui/icons.ts'
import { language } from '../../ui/translate.ts'
import { TheaterDialog } from './dialog.tsx'
import { t } from './strings.ts'

const LISTED = 50

interface PickerProps {
  exceptId: string
  onSession(id: string, name: string): void
  onFile(file: File): void
  onClose(): void
}

/** Chooses the second run of a comparison. */
export function Picker(props: PickerProps): JSX.Element {
  let fileInput!: HTMLInputElement
  let list: HTMLDivElement | undefined
  const [filter, setFilter] = createSignal('')
  const { value: sessions, error } = createLatest(() => call(sessionsRoute, {}))
  const matching = () =>
    (sessions() ?? []).filter(
      ({ id, title, cwd }) => id !== props.exceptId && [id, title, cwd].join(' ').toLowerCase().includes(filter()),
    )
  const dateOf = (time: number) => new Date(time).toLocaleString(language(), { dateStyle: 'short', timeStyle: 'short' })

  return (
    <TheaterDialog title={t('compareTitle')} onClose={props.onClose}>
      <input
        class="pl-input"
        type="search"
        autofocus
        aria-label={t('filter')}
        placeholder={t('filter')}
        onInput={(event) => setFilter(event.currentTarget.value.toLowerCase())}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.isComposing) return
          // Closing moves the focus back to the Compare button, which the same key would then press.
          event.preventDefault()
          list?.querySelector('button')?.click()
        }}
      />
      <Show when={!error()} fallback={<Notice tone="error">{errorMessage(error())}</Notice>}>
        <div ref={list} class="pl-th-sessions" aria-busy={aria(!sessions())}>
          <For
            each={matching().slice(0, LISTED)}
            fallback={<p class="pl-muted">{sessions() ? t('noSessions') : '…'}</p>}
          >
            {({ id, title = id, cwd, updatedAt, subagent, archived }) => (
              <button
                type="button"
                title={cwd}
                onClick={() => {
                  props.onSession(id, title)
                  props.onClose()
                }}
              >
                <span>{title}</span>
                {(subagent || archived) && <span class="pl-chip">{t(subagent ? 'subagent' : 'archived')}</span>}
                <time class="pl-muted">{dateOf(updatedAt)}</time>
              </button>
            )}
          </For>
          <Show when={matching().length > LISTED}>
            <p class="pl-muted">{t('moreSessions', { count: matching().length - LISTED })}</p>
          </Show>
        </div>
      </Show>
      <footer>
        <span class="pl-muted pl-spacer">{t('fileHint')}</span>
        <Button variant="outline" onClick={() => fileInput.click()}>
          <Icon path={UPLOAD} />
          {t('openFile')}
        </Button>
        <input
          ref={fileInput}
          type="file"
          hidden
          onChange={() => {
            if (fileInput.files?.[0]) props.onFile(fileInput.files[0])
            props.onClose()
          }}
        />
      </footer>
    </TheaterDialog>
  )
}
