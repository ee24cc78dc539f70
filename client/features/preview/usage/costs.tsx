import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { Costs, CostSource, PartCost } from '../../../../src/core/usage/costs.ts'
import { count, percent, placeName, t } from '../strings.ts'
import { createMore } from './more.tsx'

const nameOf = ({ kind, name }: CostSource): string => t(`cost.${kind}`, { name: name ?? t('usage.unknownTool') })

/** What each kind of content cost over the whole session. */
export function CostTable(props: { costs: Costs }): JSX.Element {
  const { shown, button } = createMore(() => props.costs.rows)
  return (
    <section>
      <h3>{t('usage.costs')}</h3>
      <p class="pl-muted">{t(`usage.basis.${props.costs.basis}`, { total: count(props.costs.total) })}</p>
      <table>
        <thead>
          <tr>
            <th class="pl-usage-wide">{t('usage.content')}</th>
            <th class="pl-usage-figure">{t('usage.parts')}</th>
            <th class="pl-usage-figure">{t('usage.overSession')}</th>
            <th class="pl-usage-figure">{t('usage.share')}</th>
          </tr>
        </thead>
        <tbody>
          <For each={shown()} keyed={false}>
            {(row) => (
              <tr>
                <td
                  class="pl-usage-wide pl-usage-bar"
                  title={nameOf(row())}
                  style={{ '--share': `${(100 * row().tokens) / props.costs.total}%` }}
                >
                  {nameOf(row())}
                </td>
                <td class="pl-usage-figure">{count(row().parts)}</td>
                <td class="pl-usage-figure">≈ {count(row().tokens)}</td>
                <td class="pl-usage-figure">{percent(row().tokens, props.costs.total)}</td>
              </tr>
            )}
          </For>
        </tbody>
      </table>
      {button}
    </section>
  )
}

/** The single messages that cost most: the large ones that came early. */
export function DearestTable(props: { parts: PartCost[]; onOpen(part: PartCost): void }): JSX.Element {
  return (
    <Show when={props.parts.length > 0}>
      <section>
        <h3>{t('usage.dearest')}</h3>
        <table>
          <thead>
            <tr>
              <th>{t('usage.entered')}</th>
              <th class="pl-usage-wide">{t('usage.content')}</th>
              <th class="pl-usage-figure">{t('usage.size')}</th>
              <th class="pl-usage-figure">{t('usage.requests')}</th>
              <th class="pl-usage-figure">{t('usage.overSession')}</th>
            </tr>
          </thead>
          <tbody>
            <For each={props.parts} keyed={false}>
              {(part) => (
                <tr>
                  <td>
                    <button type="button" class="pl-usage-link" onClick={() => props.onOpen(part())}>
                      {placeName(part().at)}
                    </button>
                  </td>
                  <td class="pl-usage-wide" title={`${nameOf(part())}\n${part().start}`}>
                    {nameOf(part())} <span class="pl-muted">{part().start}</span>
                  </td>
                  <td class="pl-usage-figure">≈ {count(part().size)}</td>
                  <td class="pl-usage-figure">{count(part().requests)}</td>
                  <td class="pl-usage-figure">≈ {count(part().tokens)}</td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </section>
    </Show>
  )
}
