import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { Head } from '../../../src/core/request/rows.ts'
import type { RequestView, Spending } from '../../../src/features/preview/routes.ts'
import { detailOf, HeadLabel } from './head.tsx'
import { Meter } from './meter.tsx'
import { count, percent, t } from './strings.ts'

type Share = [name: keyof Spending['shares'], tokens: number]

function Dearest(props: {
  title: string
  entries: (Head & { row: number; start?: string })[]
  onPick(row: number): void
}): JSX.Element {
  return (
    <Show when={props.entries.length > 0}>
      <section>
        <h3>{props.title}</h3>
        <For each={props.entries}>
          {(entry) => (
            <button
              type="button"
              class="pl-preview-fold pl-preview-dear"
              style={{ '--share': `${(100 * entry.tokens) / props.entries[0].tokens}%` }}
              onClick={() => props.onPick(entry.row)}
            >
              <HeadLabel head={entry} bare />
              <span class="pl-preview-detail">{entry.detail ? detailOf(entry) : entry.start}</span>
              <span class="pl-preview-cost">≈ {count(entry.tokens)}</span>
            </button>
          )}
        </For>
      </section>
    </Show>
  )
}

export function SpendingView(props: { view: RequestView; spending: Spending; onPick(row: number): void }): JSX.Element {
  const shares = () => Object.entries(props.spending.shares) as Share[]
  return (
    <div class="pl-preview-scroller pl-preview-spending" role="region" tabindex="0" aria-label={t('tab.tokens')}>
      <Show when={props.view.contextWindow} fallback={<div class="pl-muted">{t('noWindow')}</div>}>
        {(size) => <Meter label={t('window')} segments={shares()} whole={size()} />}
      </Show>
      <Meter label={t('composition')} segments={shares()} whole={props.view.tokens} />
      <div class="pl-preview-line pl-preview-legend">
        <For each={shares()}>
          {([name, tokens]) => (
            <span>
              <i data-share={name} />
              {t(`share.${name}`)}
              <span class="pl-muted">
                ≈ {count(tokens)} · {percent(tokens, props.view.tokens)}
              </span>
            </span>
          )}
        </For>
      </div>
      <div class="pl-preview-pair">
        <Dearest title={t('dearestTools')} entries={props.spending.dearestTools} onPick={props.onPick} />
        <Dearest title={t('dearestMessages')} entries={props.spending.dearestMessages} onPick={props.onPick} />
      </div>
      <div class="pl-muted">{t('estimateHint')}</div>
    </div>
  )
}
