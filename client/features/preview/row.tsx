import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createRenderEffect, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import type { RequestRow } from '../../../src/core/request/rows.ts'
import { literalPattern } from '../../../src/features/preview/pattern.ts'
import { type Excerpt, EXCERPT_LENGTH, excerptRoute } from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { aria, Icon, IconButton, Notice } from '../../ui/controls.tsx'
import { RIGHT } from '../../ui/icons.ts'
import { mountWhile } from '../../ui/mount-while.ts'
import { detailOf, HeadLabel } from './head.tsx'
import { mark } from './marks.ts'
import { Pager } from './pager.tsx'
import type { Spot } from './search.tsx'
import { count, t } from './strings.ts'
import type { ShownRequest } from './viewer.ts'

const COPY = 'M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1'
const MAX_MARKS = 300
const BEFORE_MATCH = 300

export interface RowProps {
  row: RequestRow & Excerpt
  index: number
  query: ShownRequest['query']
  search: string
  /** Set while the place to show is in this row. */
  spot: Spot | undefined
  /** Where its opened excerpt starts, if the user has opened it. */
  openAt: number | undefined
  onOpen(from: number | undefined): void
  onReveal(target: Range | Element): void
  onCopy(): void
}

function Caption(props: { row: RequestRow }): JSX.Element {
  const names = (): Record<string, string> => ({ reasoning: t('reasoning'), 'tool-call': t('toolCall') })
  return (
    <Show when={!['text', 'schema', 'json', 'lines'].includes(props.row.type)}>
      <div class="pl-preview-caption">
        {names()[props.row.type] ?? props.row.type}
        <code class="pl-preview-name">{props.row.name}</code>
        <code class="pl-preview-detail">{props.row.callId}</code>
      </div>
    </Show>
  )
}

export function RowView(props: RowProps): JSX.Element {
  let element!: HTMLDivElement
  const node = new Text()
  const openAt = createMemo(() => (props.openAt !== undefined && props.openAt >= props.row.length ? 0 : props.openAt))
  const isOpen = () => openAt() !== undefined
  const canFold = () => props.row.head?.role === 'system' || props.row.type === 'schema'
  const isFoldable = () => canFold() && props.row.change !== 'edited'
  const isFolded = () => isFoldable() && !isOpen()

  const opened = createLatest(async (signal) => {
    if (!isOpen()) return undefined
    return call(excerptRoute, { ...props.query, row: String(props.index), from: String(openAt()) }, signal)
  })
  const excerpt = createMemo(() => (isOpen() && opened.value()) || props.row)

  // The text is one lasting node, so that highlights can point into it. It is filled before the list measures the row.
  createRenderEffect(excerpt, ({ text }) => void (node.data = text))

  function holds({ offset }: Spot): boolean {
    const { from, text } = excerpt()
    return !isFolded() && offset >= from && offset + props.search.length <= from + text.length
  }

  const spot = createMemo(() => props.spot)
  createEffect(spot, (place) => {
    if (!place || place.offset < 0 || holds(place)) return
    props.onOpen(place.offset < EXCERPT_LENGTH - BEFORE_MATCH ? 0 : place.offset - BEFORE_MATCH)
  })

  mountWhile(
    () => ({ ...excerpt(), row: props.row, search: props.search, place: spot(), isHeld: spot() && holds(spot()!) }),
    ({ text, from, row, search, place, isHeld }) => {
      if (row.focus) mark(row.change === 'added' ? 'added' : 'removed', node, row.focus[0] - from, row.focus[1] - from)
      const matches = search ? [...text.matchAll(literalPattern(search))].slice(0, MAX_MARKS) : []
      for (const { index } of matches) mark('match', node, index, index + search.length)
      if (!place) return
      if (place.offset < 0) props.onReveal(element)
      else if (isHeld) props.onReveal(mark('current', node, place.offset - from, place.offset - from + search.length))
    },
  )

  const label = () => (
    <>
      <HeadLabel head={props.row.head!} bare={!props.row.change} />
      <span class="pl-preview-detail">{detailOf(props.row.head!) || (isFolded() && props.row.text.slice(0, 200))}</span>
    </>
  )

  return (
    <div
      ref={element}
      class="pl-preview-row"
      data-type={props.row.type}
      data-role={props.row.head?.role}
      data-change={props.row.change}
      data-current={props.spot?.offset === -1 ? '' : undefined}
    >
      <Show when={props.row.section}>
        {(section) => (
          <h3>
            {t(`section.${section().name}`)} <span class="pl-muted">{section().size > 1 && count(section().size)}</span>
          </h3>
        )}
      </Show>
      <Show when={props.row.head}>
        <div class="pl-preview-head">
          <Show when={isFoldable()} fallback={label()}>
            <button
              type="button"
              class="pl-preview-fold"
              aria-expanded={aria(isOpen())}
              onClick={() => props.onOpen(isOpen() ? undefined : 0)}
            >
              <Icon path={RIGHT} />
              {label()}
            </button>
          </Show>
          <Show when={props.row.change}>
            <span class="pl-chip pl-preview-role" data-role={props.row.change}>
              {t(`change.${props.row.change as 'added' | 'removed' | 'edited'}`)}
            </span>
          </Show>
          <span class="pl-preview-cost">≈ {count(props.row.head?.tokens ?? 0)}</span>
          <Show when={!props.row.change}>
            <IconButton label={t('copy')} path={COPY} onClick={() => props.onCopy()} />
          </Show>
        </div>
      </Show>
      <Show when={!isFolded() && props.row.change !== 'edited'}>
        <div class="pl-preview-block">
          <Caption row={props.row} />
          <div class="pl-preview-text" data-empty={props.row.length === 0 ? emptyText(props.row) : undefined}>
            {node}
          </div>
          <Pager excerpt={excerpt()} isOpen={isOpen()} canClose={!isFoldable()} onOpen={props.onOpen} />
          <Show when={opened.error()}>{(error) => <Notice tone="error">{errorMessage(error())}</Notice>}</Show>
        </div>
      </Show>
    </div>
  )
}

function emptyText({ change, lines = 0, type }: RequestRow): string {
  if (change === 'skipped') return t('skipped', { lines: count(lines) })
  return type === 'lines' ? ' ' : t('emptyText')
}
