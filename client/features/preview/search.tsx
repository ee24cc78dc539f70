import type { JSX } from '@solidjs/web'
import { createEffect, createSignal, Show } from 'solid-js'
import { MAX_QUERY_LENGTH, searchRoute } from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { IconButton } from '../../ui/controls.tsx'
import { count, t } from './strings.ts'
import type { ShownRequest } from './viewer.ts'

const UP = 'M3.5 10 8 5.5l4.5 4.5'
const DOWN = 'M3.5 6 8 10.5 12.5 6'

/** A place to bring into view. With an offset from 0 it is in the row's text, which opens if it has to. */
export interface Spot {
  row: number
  offset: number
}

export function Search(props: {
  shown: ShownRequest
  query: string
  onQuery(query: string): void
  onSpot(spot: Spot | undefined): void
  ref: (input: HTMLInputElement) => void
}): JSX.Element {
  const matches = createLatest(async (signal) => {
    const { shown, query } = props
    return query ? call(searchRoute, { ...shown.query, query }, signal) : undefined
  }).value
  const [current, setCurrent] = createSignal(0)

  function show(position: number): void {
    const found = matches()?.found ?? []
    const wrapped = (position + found.length) % found.length || 0
    const match = found[wrapped]
    setCurrent(wrapped)
    props.onSpot(match && { row: match[0], offset: match[1] })
  }
  createEffect(matches, () => show(0), { defer: true })

  function tally(): string {
    const { found, hasMore } = matches()!
    if (found.length === 0) return t('noMatches')
    return t('matches', { current: current() + 1, total: count(found.length) + (hasMore ? '+' : '') })
  }

  return (
    <div class="pl-preview-search" role="search">
      <span class="pl-muted" role="status">
        {matches() && tally()}
      </span>
      <input
        ref={props.ref}
        class="pl-input"
        role="searchbox"
        placeholder={t('search')}
        aria-label={t('search')}
        maxlength={MAX_QUERY_LENGTH}
        value={props.query}
        onInput={(event) => props.onQuery(event.currentTarget.value)}
        onKeyDown={(event) =>
          event.key === 'Enter' && !event.isComposing && show(current() + (event.shiftKey ? -1 : 1))
        }
      />
      <Show when={props.query}>
        <IconButton label={t('previousMatch')} path={UP} onClick={() => show(current() - 1)} />
        <IconButton label={t('nextMatch')} path={DOWN} onClick={() => show(current() + 1)} />
      </Show>
    </div>
  )
}
