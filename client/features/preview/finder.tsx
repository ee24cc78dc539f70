// The search over the whole session, and the filter, above the dialog's list.
import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { findRoute, type Hit, MAX_QUERY_LENGTH, type SessionMatches } from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { Button } from '../../ui/controls.tsx'
import { choicesOf, type Filter, FILTERS } from './entries.ts'
import { count, placeName, sourceName, t } from './strings.ts'
import type { Viewer } from './viewer.ts'

export type Finder = ReturnType<typeof createFinder>

export function createFinder(viewer: Viewer) {
  const [query, setQuery] = createSignal('')
  const [filter, setFilter] = createSignal<Filter>('all')
  const found = createLatest(async (signal) => {
    const text = query()
    // Read so that the search runs again when the session has grown.
    viewer.progress()
    return text ? { text, ...(await call(findRoute, { sessionId: viewer.sessionId, query: text }, signal)) } : undefined
  })
  const choices = createMemo(() => choicesOf(viewer.attempts(), filter(), found.value()?.hits))
  const showHit = (hit: Hit) => viewer.goTo(hit.position, { ...hit, text: found.value()!.text })
  return { query, setQuery, filter, setFilter, found, choices, showHit }
}

/** Says when the text first entered a request, and from where. */
function FirstEntry(props: { findings: SessionMatches; finder: Finder; viewer: Viewer }): JSX.Element {
  function sentence({ position, head }: Hit): string {
    const attempt = props.viewer.attempts()[position]
    const source = sourceName(head)
    return attempt ? t('firstEntered', { place: placeName(attempt), source }) : t('notEnteredYet', { source })
  }
  return (
    <>
      <Show when={props.findings.first} fallback={t(props.findings.hits.length > 0 ? 'neverEntered' : 'noMatches')}>
        {(first) => (
          <button type="button" class="pl-preview-first" onClick={() => props.finder.showHit(first())}>
            {sentence(first())}
          </button>
        )}
      </Show>
      <Show when={props.findings.hasMore}>
        <div>{t('firstHits', { count: count(props.findings.hits.length) })}</div>
      </Show>
    </>
  )
}

export function FinderBar(props: { finder: Finder; viewer: Viewer; onStep(by: number): void }): JSX.Element {
  const { finder, viewer } = props
  const tools = createMemo(() => [...new Set(viewer.attempts().flatMap(({ tools }) => tools))].filter(Boolean).sort())

  function onKeyDown({ key, shiftKey, isComposing }: KeyboardEvent): void {
    if (key === 'Enter' && !isComposing) props.onStep(shiftKey ? -1 : 1)
  }

  return (
    <div class="pl-preview-finder" role="search" aria-label={t('find')}>
      <input
        class="pl-input"
        role="searchbox"
        placeholder={t('find')}
        aria-label={t('find')}
        maxlength={MAX_QUERY_LENGTH}
        value={finder.query()}
        onInput={(event) => finder.setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <select
        class="pl-input"
        aria-label={t('filter')}
        onChange={(event) => finder.setFilter(event.currentTarget.value as Filter)}
      >
        <For each={FILTERS}>{(filter) => <option value={filter}>{t(`filter.${filter}`)}</option>}</For>
        <For each={tools()}>{(tool) => <option value={`tool:${tool}`}>{t('filter.tool', { tool })}</option>}</For>
      </select>
      <div class="pl-muted" role="status">
        <Show when={finder.found.value()}>
          {(findings) => <FirstEntry findings={findings()} finder={finder} viewer={viewer} />}
        </Show>
        <Show when={finder.found.error()}>
          <div>{errorMessage(finder.found.error())}</div>
          <Button variant="outline" onClick={finder.found.reload}>
            {t('searchAgain')}
          </Button>
        </Show>
        <Show when={finder.choices().length === 0 && finder.found.value()?.hits.length !== 0}>
          <div>{t('noneFiltered')}</div>
        </Show>
      </div>
    </div>
  )
}
