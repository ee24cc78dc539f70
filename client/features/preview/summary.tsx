import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { ListName, RequestView } from '../../../src/features/preview/routes.ts'
import { AttemptLinks } from './attempt-links.tsx'
import { count, placeName, t } from './strings.ts'

/** Which request this is, what it cost, and what the log cannot tell of it. */
export function Summary(props: { sessionId: string; view: RequestView; tab: ListName }): JSX.Element {
  const attempt = () => props.view.attempt
  const isNext = () => props.view.notes.includes('next')
  // On dsh 0.2.1 the note on extensions holds for every request, and it concerns only the body.
  const notes = () => props.view.notes.filter((note) => note !== 'extensions' || props.tab === 'body')
  const outcome = () => {
    const { outcome } = attempt()
    if (isNext()) return t('outcome.notSent')
    return outcome === 'completed' ? undefined : t(`outcome.${outcome}`)
  }
  const billed = () => {
    const { billed } = attempt()
    return billed ? t('billed', { input: count(billed.input), cached: count(billed.cached) }) : t('notBilled')
  }
  const settings = () =>
    Object.entries(props.view.settings)
      .map(([name, value]) =>
        ['provider', 'host', 'model'].includes(name) ? value : `${name} ${JSON.stringify(value)}`,
      )
      .join(' · ')

  return (
    <div class="pl-preview-summary">
      <div class="pl-preview-line">
        <strong aria-live="polite">{isNext() ? t('next') : placeName(attempt())}</strong>
        <Show when={outcome()}>
          <span class="pl-chip pl-preview-role" data-role={attempt().outcome === 'failed' ? 'error' : undefined}>
            {outcome()}
          </span>
        </Show>
        <Show when={attempt().broke}>
          <span class="pl-chip pl-preview-role" data-role="edited">
            {t('broke')}
          </span>
        </Show>
        <Show when={!isNext()}>
          <AttemptLinks sessionId={props.sessionId} attempt={attempt()} except="preview" />
        </Show>
        <span class="pl-spacer" />
        <span>
          {t('estimate', { tokens: count(props.view.tokens) })} · {billed()}
        </span>
      </div>
      <div class="pl-preview-line pl-muted">
        <span class="pl-preview-detail" title={settings()}>
          {settings()}
        </span>
        <span>{t('rebuilt')}</span>
      </div>
      <Show when={notes().length > 0 || props.view.failure}>
        <ul class="pl-preview-notes" tabindex="0">
          <Show when={props.view.failure}>
            <li>{props.view.failure}</li>
          </Show>
          <For each={notes()}>{(note) => <li>{t(`note.${note}`)}</li>}</For>
        </ul>
      </Show>
    </div>
  )
}
