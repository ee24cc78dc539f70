import type { JSX } from '@solidjs/web'
import { createEffect, flush, For, Show } from 'solid-js'
import { formatStop, parseStops } from '../../../src/core/endpoint/stops.ts'
import type { EndpointInfo } from '../../../src/core/endpoint/target.ts'
import { MAX_STOPS, type Settings } from '../../../src/core/request/playground/settings.ts'
import type { PlaygroundView } from '../../../src/features/playground/routes.ts'
import { viewConfig } from '../../api/status.ts'
import { Button, IconButton } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { NumberField, SETTINGS_FIELDS } from './number-field.tsx'
import { t } from './strings.ts'
import { createCell } from './workbench/cell.ts'
import type { Workbench } from './workbench/workbench.ts'

const endpoints = (): EndpointInfo[] => viewConfig<PlaygroundView>('playground')?.endpoints ?? []

export const endpointNamed = (name: string | undefined): EndpointInfo | undefined =>
  endpoints().find((endpoint) => endpoint.name === name)

function StopRows(props: { stops: string[]; onChange(stops: string[]): void }): JSX.Element {
  const [rows, setRows] = createCell<string[]>([])
  let group!: HTMLDivElement
  createEffect(
    () => props.stops,
    (stops) => {
      // A row can be empty or spell its stop another way, so the rows are replaced only when they mean other stops.
      if (JSON.stringify(stops) !== JSON.stringify(parseStops(rows()))) setRows(stops.map(formatStop))
    },
  )

  function change(next: string[]): void {
    setRows(next)
    props.onChange(parseStops(next))
  }

  function add(): void {
    // The new row must be in the page before it can take the focus.
    flush(() => change([...rows(), '']))
    ;[...group.querySelectorAll('input')].at(-1)?.focus()
  }

  return (
    <div ref={group} class="pl-stops" role="group" aria-label={t('stops')}>
      <For each={rows()} keyed={false}>
        {(row, index) => (
          <div>
            <input
              class="pl-input"
              aria-label={t('stopNumber', { number: index + 1 })}
              placeholder={t('stopHint')}
              spellcheck={false}
              value={row()}
              onInput={(event) => change(rows().with(index, event.currentTarget.value))}
            />
            <IconButton
              label={t('removeStop', { number: index + 1 })}
              path={CLOSE}
              onClick={() => change(rows().toSpliced(index, 1))}
            />
          </div>
        )}
      </For>
      <Button variant="outline" disabled={rows().length >= MAX_STOPS} onClick={add}>
        {t('addStop')}
      </Button>
    </div>
  )
}

export function SettingsFields(props: { workbench: Workbench }): JSX.Element {
  const { settings, configure } = props.workbench
  const set = (changes: Partial<Settings>) => configure({ settings: changes })
  return (
    <div class="pl-fields">
      <label class="pl-field pl-wide">
        <span>{t('endpoint')}</span>
        <select class="pl-input" onChange={(event) => set({ endpoint: event.currentTarget.value, model: '' })}>
          <For each={endpoints()}>
            {({ name, host }) => (
              <option value={name} selected={name === settings().endpoint}>
                {name} · {host}
              </option>
            )}
          </For>
          <Show when={!endpointNamed(settings().endpoint)}>
            <option selected disabled>
              {t('endpointGone', { name: settings().endpoint })}
            </option>
          </Show>
        </select>
      </label>
      <label class="pl-field pl-model-field">
        <span>{t('model')}</span>
        <input
          class="pl-input"
          maxlength="200"
          spellcheck={false}
          placeholder={endpointNamed(settings().endpoint)?.model}
          value={settings().model}
          onInput={(event) => set({ model: event.currentTarget.value })}
        />
      </label>
      <For each={SETTINGS_FIELDS}>{(field) => <NumberField workbench={props.workbench} field={field} />}</For>
      <StopRows stops={settings().stops} onChange={(stops) => set({ stops })} />
    </div>
  )
}
