import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, For, Show } from 'solid-js'
import type { AttemptSummary } from '../../../src/features/preview/routes.ts'
import { aria, IconButton } from '../../ui/controls.tsx'
import { LEFT, RIGHT } from '../../ui/icons.ts'
import { createVirtualList } from '../../ui/virtual-list.ts'
import { percent, t } from './strings.ts'
import type { Viewer } from './viewer.ts'

const OPTION_HEIGHT = 46
const PAGE = 10
const BOLT = 'M9 2 3.5 9H8l-1 5 5.5-7H8z'

const optionId = (index: number) => `pl-preview-attempt-${index}`

function detailsOf({ attempt, outcome, billed, inherited }: AttemptSummary): string {
  const details = [
    attempt > 1 && t('attempt', { attempt }),
    outcome !== 'completed' && t(`outcome.${outcome}`),
    billed && t('cachedShare', { share: percent(billed.cached, billed.input) }),
    inherited && t('inherited'),
  ]
  return details.filter(Boolean).join(' · ')
}

function OptionText(props: { attempt: AttemptSummary | undefined }): JSX.Element {
  const details = () => (props.attempt ? detailsOf(props.attempt) : t('nextHint'))
  return (
    <>
      <span>{props.attempt ? t('place', { turn: props.attempt.turn, step: props.attempt.step }) : t('next')}</span>
      <Show when={props.attempt?.broke}>
        <svg class="pl-icon pl-preview-bolt" viewBox="0 0 16 16" role="img">
          <title>{t('broke')}</title>
          <path d={BOLT} />
        </svg>
      </Show>
      <small title={details()}>{details()}</small>
    </>
  )
}

/** Every attempt of the session, and last the request that is still to come. */
export function AttemptList(props: { viewer: Viewer }): JSX.Element {
  const { attempts, index, goTo } = props.viewer
  let scroller!: HTMLDivElement
  const size = createMemo(() => attempts().length + 1)
  const { items, height, virtualizer } = createVirtualList(() => ({
    count: size(),
    getScrollElement: () => scroller,
    estimateSize: () => OPTION_HEIGHT,
    overscan: 2,
    scrollPaddingEnd: OPTION_HEIGHT,
  }))
  createEffect(index, (current) => void (current >= 0 && virtualizer.scrollToIndex(current)))

  const isRendered = () => items().some((item) => item.index === index())
  const breaks = createMemo(() => attempts().flatMap(({ broke }, at) => (broke ? at : [])))

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowLeft: -1,
      ArrowDown: 1,
      ArrowRight: 1,
      PageUp: -PAGE,
      PageDown: PAGE,
      Home: -Infinity,
      End: Infinity,
    }
    if (!(event.key in steps) || event.altKey || event.metaKey) return
    event.preventDefault()
    goTo(Math.max(0, Math.min(index() + steps[event.key], attempts().length)))
  }

  return (
    <div class="pl-preview-attempts">
      <div class="pl-preview-bar">
        <strong class="pl-spacer">{t('requests')}</strong>
        <Show when={breaks().length > 0}>
          <IconButton
            label={t('nextBreak')}
            path={BOLT}
            onClick={() => goTo(breaks().find((at) => at > index()) ?? breaks()[0])}
          />
        </Show>
        <IconButton label={t('previous')} path={LEFT} aria-disabled={index() <= 0} onClick={() => goTo(index() - 1)} />
        <IconButton
          label={t('following')}
          path={RIGHT}
          aria-disabled={index() === attempts().length}
          onClick={() => goTo(index() + 1)}
        />
      </div>
      <div
        ref={scroller}
        class="pl-preview-scroller"
        role="listbox"
        tabindex="0"
        autofocus
        aria-label={t('requests')}
        aria-activedescendant={isRendered() ? optionId(index()) : undefined}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${height()}px` }}>
          <For each={items()} keyed={(item) => item.index}>
            {(item) => (
              <div
                id={optionId(item().index)}
                class="pl-preview-attempt"
                role="option"
                aria-selected={aria(item().index === index())}
                aria-posinset={item().index + 1}
                aria-setsize={size()}
                style={{ top: `${item().start}px` }}
                onClick={() => goTo(item().index)}
              >
                <OptionText attempt={attempts()[item().index]} />
              </div>
            )}
          </For>
        </div>
      </div>
    </div>
  )
}
