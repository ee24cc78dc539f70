import type { JSX } from '@solidjs/web'
import { Match, Show, Switch } from 'solid-js'
import { formatAttempt } from '../../../src/core/timeline/format.ts'
import type { Hit, ListedAttempt } from '../../../src/features/preview/routes.ts'
import { hasFailed } from './entries.ts'
import { placeName, shortCount, sourceName, t, tokensText } from './strings.ts'

export const BOLT = 'M9 2 3.5 9H8l-1 5 5.5-7H8z'

export function Bolt(): JSX.Element {
  return (
    <svg class="pl-icon pl-preview-bolt" viewBox="0 0 16 16" role="img">
      <title>{t('broke')}</title>
      <path d={BOLT} />
    </svg>
  )
}

/** Its tool and main argument, or its first words, and whether it failed or broke the prefix. */
export function DeedLine(props: { attempt: ListedAttempt }): JSX.Element {
  const tools = () => props.attempt.tools
  function trouble(): string | undefined {
    const { outcome, toolFailed } = props.attempt
    if (outcome !== 'completed') return t(`outcome.${outcome}`)
    return toolFailed ? t('toolFailed') : undefined
  }
  return (
    <div class="pl-preview-deed">
      <Show when={tools().length > 0}>
        <code class="pl-preview-name" title={tools().join(', ')}>
          {tools()[0]}
          {tools().length > 1 && ` +${tools().length - 1}`}
        </code>
      </Show>
      <span title={props.attempt.text}>{props.attempt.text || (tools().length === 0 && t('noOutput'))}</span>
      <Show when={trouble()}>
        <span class="pl-chip pl-preview-role" data-role={hasFailed(props.attempt) ? 'error' : undefined}>
          {trouble()}
        </span>
      </Show>
      <Show when={props.attempt.broke}>
        <Bolt />
      </Show>
    </div>
  )
}

function AttemptText(props: { attempt: ListedAttempt }): JSX.Element {
  const inherited = () => (props.attempt.inherited ? ` · ${t('inherited')}` : '')
  return (
    <>
      <span class="pl-visually-hidden">{placeName(props.attempt)}</span>
      <DeedLine attempt={props.attempt} />
      <small title={`${placeName(props.attempt)} · ${tokensText(props.attempt.tokens)}${inherited()}`}>
        <span aria-hidden="true">{formatAttempt(props.attempt)} · </span>
        {tokensText(props.attempt.tokens, shortCount)}
        {inherited()}
      </small>
    </>
  )
}

/** The two lines of an entry in the dialog's list. Without an attempt, it is the next request. */
export function OptionText(props: { attempt: ListedAttempt | undefined; hit: Hit | undefined }): JSX.Element {
  const hitDetails = (hit: Hit) => `${props.attempt ? placeName(props.attempt) : t('next')} · ${sourceName(hit.head)}`
  return (
    <Switch
      fallback={
        <>
          <span>{t('next')}</span>
          <small>{t('nextHint')}</small>
        </>
      }
    >
      <Match when={props.hit}>
        {(hit) => (
          <>
            <div class="pl-preview-deed">
              <span title={hit().excerpt}>{hit().excerpt}</span>
            </div>
            <small title={hitDetails(hit())}>{hitDetails(hit())}</small>
          </>
        )}
      </Match>
      <Match when={props.attempt}>{(attempt) => <AttemptText attempt={attempt()} />}</Match>
    </Switch>
  )
}
