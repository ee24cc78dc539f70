import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, Match, Show, Switch } from 'solid-js'
import type { Layout } from '../../../src/core/request/layouts/proven.ts'
import type { PreviewTab, RequestView } from '../../../src/features/preview/routes.ts'
import { Button } from '../../ui/controls.tsx'
import { AnswerPane } from './answer-pane.tsx'
import { ChangeSummary } from './changes.tsx'
import type { Exporter } from './exports.tsx'
import { ExtensionSummary } from './extensions.tsx'
import { RowList } from './row-list.tsx'
import { Search, type Spot } from './search.tsx'
import { SpendingView } from './spending.tsx'
import { t } from './strings.ts'
import { Summary } from './summary.tsx'
import { PANEL_ID, Tabs } from './tabs.tsx'
import type { ShownRequest, Sought, Viewer } from './viewer.ts'

function Jumps(props: { anchors: RequestView['anchors']; onJump(row: number): void }): JSX.Element {
  const names = () => Object.keys(props.anchors) as (keyof RequestView['anchors'])[]
  return (
    <Show when={names().length > 1}>
      <div class="pl-preview-tools" role="group" aria-label={t('jumpTo')}>
        <span class="pl-muted">{t('jumpTo')}</span>
        <For each={names()}>
          {(name) => <Button onClick={() => props.onJump(props.anchors[name]!)}>{t(`section.${name}`)}</Button>}
        </For>
      </div>
    </Show>
  )
}

function LayoutPicker(props: { view: RequestView; onLayout(layout: Layout): void }): JSX.Element {
  function nameOf(layout: Layout): string {
    const name = t(`layout.${layout}`)
    return layout === props.view.usedLayout && layout !== 'neutral' ? t('layoutUsed', { layout: name }) : name
  }
  return (
    <label class="pl-preview-tools">
      <span class="pl-muted">{t('layout')}</span>
      <select class="pl-input" onChange={(event) => props.onLayout(event.currentTarget.value as Layout)}>
        <For each={props.view.layouts}>
          {(layout) => (
            <option value={layout} selected={layout === props.view.layout}>
              {nameOf(layout)}
            </option>
          )}
        </For>
      </select>
    </label>
  )
}

export function RequestPane(props: {
  shown: ShownRequest
  viewer: Viewer
  exporter: Exporter
  searchRef: (input: HTMLInputElement) => void
}): JSX.Element {
  const { viewer } = props
  const shown = createMemo(() => props.shown)
  const view = () => props.shown.view
  const tab = createMemo(() => props.shown.query.tab)
  const [search, setSearch] = createSignal('')
  const [spot, setOwnSpot] = createSignal<Spot>()
  const soughtIn = (list: Sought['list']) => (viewer.arrived()?.list === list ? viewer.arrived() : undefined)
  // The session's search and this pane's own take turns: the one that was used last has the marks.
  createEffect(viewer.sought, (sought) => {
    if (!sought) return
    setSearch('')
    setOwnSpot(undefined)
  })
  function setSpot(next: Spot | undefined): void {
    if (next) viewer.stopSeeking()
    setOwnSpot(next)
  }
  /** A list keeps its place from step to step, except for a diff or a delivery, which is another text each time. */
  const listKey = createMemo(() =>
    tab() === 'changes' || tab() === 'extensions' ? JSON.stringify(props.shown.query) : tab(),
  )

  function showTab(next: PreviewTab, row?: number): void {
    viewer.setTab(next)
    setSpot(row === undefined ? undefined : { row, offset: -1 })
  }

  return (
    <>
      <Summary sessionId={viewer.sessionId} view={view()} tab={tab()} />
      <div class="pl-preview-bar">
        <Tabs tab={viewer.tab()} onTab={showTab} />
        <Show when={tab() !== 'tokens'}>
          <Search ref={props.searchRef} shown={shown()} query={search()} onQuery={setSearch} onSpot={setSpot} />
        </Show>
      </div>
      <div id={PANEL_ID} class="pl-preview-sides" role="tabpanel" aria-label={t(`tab.${tab()}`)}>
        <div class="pl-preview-panel">
          <Switch>
            <Match when={tab() === 'request'}>
              <Jumps anchors={view().anchors} onJump={(row) => setSpot({ row, offset: -1 })} />
            </Match>
            <Match when={tab() === 'changes'}>
              <ChangeSummary view={view()} />
            </Match>
            <Match when={tab() === 'body'}>
              <LayoutPicker view={view()} onLayout={viewer.setLayout} />
            </Match>
            <Match when={tab() === 'extensions'}>
              <ExtensionSummary extensions={view().extensions} />
            </Match>
            <Match when={view().spending}>
              {(spending) => (
                <SpendingView
                  view={view()}
                  spending={spending()}
                  onPick={(row) => {
                    setSearch('')
                    showTab('request', row)
                  }}
                />
              )}
            </Match>
          </Switch>
          <Show when={tab() !== 'tokens' && listKey()} keyed>
            <RowList
              shown={shown()}
              search={soughtIn('request')?.text ?? search()}
              spot={soughtIn('request') ?? spot()}
              isSeeking={!!soughtIn('request')}
              onPlace={viewer.reportPlace}
              onCopy={(row) => props.exporter.copy('part', row)}
            />
          </Show>
        </div>
        <Show when={view().answer}>
          {(page) => (
            <AnswerPane
              shown={shown()}
              page={page()}
              sought={soughtIn('answer')}
              onCopy={(row) => props.exporter.copy('part', row, 'answer')}
            />
          )}
        </Show>
      </div>
    </>
  )
}
