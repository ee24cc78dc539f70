import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { RequestRow } from '../../../src/core/request/rows.ts'
import { PartName } from './part-name.tsx'
import { t } from './strings.ts'

function DiffText(props: { row: RequestRow }): JSX.Element {
  const focus = () => props.row.focus ?? [0, 0]
  return (
    <pre data-change={props.row.change}>
      <Show when={props.row.change !== 'skipped'} fallback={t('skipped', { lines: props.row.lines ?? 0 })}>
        {props.row.name && `${props.row.name} `}
        {props.row.text.slice(0, focus()[0])}
        <mark>{props.row.text.slice(...focus())}</mark>
        {props.row.text.slice(focus()[1])}
      </Show>
    </pre>
  )
}

/** How a variant's request differs from the recorded one, with whatever went along to keep it valid. */
export function EditDiff(props: { rows: RequestRow[] }): JSX.Element {
  return (
    <div class="pl-rerun-diff" role="region" tabindex="0" aria-label={t('changes')}>
      <For each={props.rows} keyed={false}>
        {(row) => (
          <>
            <Show when={row().head}>
              {(head) => (
                <div class="pl-rerun-line">
                  <PartName head={head()} />
                </div>
              )}
            </Show>
            <Show when={row().change !== 'edited'}>
              <DiffText row={row()} />
            </Show>
          </>
        )}
      </For>
    </div>
  )
}
