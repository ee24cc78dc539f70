import type { JSX } from '@solidjs/web'
import { createMemo, Show } from 'solid-js'
import type { RowPage } from '../../../src/features/preview/routes.ts'
import { RowList } from './row-list.tsx'
import { t } from './strings.ts'
import type { ShownRequest, Sought } from './viewer.ts'

/** What the model wrote for the request, and what its tools gave back. `page` came with the request's own rows. */
export function AnswerPane(props: {
  shown: ShownRequest
  page: RowPage
  sought: Sought | undefined
  onCopy(row: number): void
}): JSX.Element {
  const shown = createMemo((): ShownRequest => {
    const { view, query } = props.shown
    return { ...props.shown, view: { ...view, ...props.page }, query: { ...query, tab: 'answer' } }
  })
  const isRunning = () => props.shown.view.attempt.outcome === 'streaming'
  return (
    <div class="pl-preview-answer">
      <h3>{t('tab.answer')}</h3>
      <Show when={isRunning() || props.page.rowCount === 0}>
        <p class="pl-muted">{t(isRunning() ? 'answerRunning' : 'answerEmpty')}</p>
      </Show>
      {/* Each answer is another text, so its list starts anew. */}
      <Show when={props.page.rowCount > 0 && JSON.stringify(props.shown.query)} keyed>
        <RowList
          shown={shown()}
          search={props.sought?.text ?? ''}
          spot={props.sought}
          isSeeking={!!props.sought}
          onCopy={props.onCopy}
        />
      </Show>
    </div>
  )
}
