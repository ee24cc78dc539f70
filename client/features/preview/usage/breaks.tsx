import type { JSX } from '@solidjs/web'
import { createMemo, For, Show } from 'solid-js'
import type { ListedBreak, SessionUsage } from '../../../../src/features/preview/routes.ts'
import { count, partName, placeName, t } from '../strings.ts'
import { createMore } from './more.tsx'

export function breakText({ cause, first }: ListedBreak): string {
  const namesPart = first && (cause === 'tools' || cause === 'message' || cause === 'pruning')
  return t(`cause.${cause}`) + (namesPart ? ` · ${partName(first)}` : '')
}

export const rebilledText = ({ tokens, isScaled }: ListedBreak): string =>
  `≈ ${count(tokens)}${isScaled ? '' : ` (${t('notBilled')})`}`

/** Each prefix break with its cause, the dearest first. */
export function BreakTable(props: { usage: SessionUsage; onOpen(position: number): void }): JSX.Element {
  const sorted = createMemo(() => props.usage.breaks.toSorted((a, b) => b.tokens - a.tokens))
  const { shown, button } = createMore(sorted)
  return (
    <section>
      <h3>{t('usage.breaks')}</h3>
      <Show when={sorted().length > 0} fallback={<p class="pl-muted">{t('usage.noBreaks')}</p>}>
        <table>
          <thead>
            <tr>
              <th>{t('usage.step')}</th>
              <th class="pl-usage-wide">{t('usage.cause')}</th>
              <th class="pl-usage-figure">{t('usage.rebilled')}</th>
            </tr>
          </thead>
          <tbody>
            <For each={shown()} keyed={({ position }) => position}>
              {(row) => (
                <tr>
                  <td>
                    <button type="button" class="pl-usage-link" onClick={() => props.onOpen(row().position)}>
                      {placeName(props.usage.attempts[row().position])}
                    </button>
                  </td>
                  <td class="pl-usage-wide" title={breakText(row())}>
                    {breakText(row())}
                  </td>
                  <td class="pl-usage-figure">{rebilledText(row())}</td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
        {button}
      </Show>
    </section>
  )
}
