import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { Change } from '../../../src/core/request/prefix.ts'
import type { RequestView } from '../../../src/features/preview/routes.ts'
import { Meter } from './meter.tsx'
import { count, partName, placeName, t } from './strings.ts'

function firstDifference({ first }: Change): string {
  if (!first) return t('identical')
  const part = partName(first)
  return (
    t('firstDifference', { part }) + (first.offset > 0 ? t('afterCharacters', { offset: count(first.offset) }) : '')
  )
}

/** What heads the diff: whether the prefix held, beside what the provider billed. */
export function ChangeSummary(props: { view: RequestView }): JSX.Element {
  return (
    <div class="pl-preview-change">
      <Show when={props.view.change} fallback={t('firstRequest')}>
        {(change) => (
          <>
            <div class="pl-preview-line">
              <span class="pl-chip pl-preview-role" data-role={change().broke ? 'edited' : 'added'}>
                {t(change().broke ? 'broke' : 'kept')}
              </span>
              <span class="pl-spacer">{firstDifference(change())}</span>
              <span class="pl-muted">{t('against', { place: placeName(change().previous) })}</span>
            </div>
            <div class="pl-preview-pair">
              <Meter
                label={t('stayed')}
                segments={[['history', change().keptTokens]]}
                whole={change().previousTokens}
              />
              <Show when={props.view.attempt.billed}>
                {(billed) => (
                  <Meter label={t('hits')} segments={[['results', billed().cached]]} whole={billed().input} />
                )}
              </Show>
            </div>
            <Show when={change().settings.length > 0}>
              <div class="pl-preview-line">
                <For each={change().settings}>
                  {({ name, before = t('unset'), after = t('unset') }) => (
                    <code>
                      {name}: <del>{before}</del> → <ins>{after}</ins>
                    </code>
                  )}
                </For>
                <span class="pl-muted">{change().isOtherCache && t('otherCache')}</span>
              </div>
            </Show>
          </>
        )}
      </Show>
    </div>
  )
}
