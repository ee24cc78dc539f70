import type { JSX } from '@solidjs/web'
import { createEffect, createSignal, For, onCleanup, onSettled, Show } from 'solid-js'
import { Button, Icon, IconButton, Notice } from '../../ui/controls.tsx'
import { PLAY } from '../../ui/icons.ts'
import type { Deck } from './deck.ts'
import { TheaterDialog } from './dialog.tsx'
import { handleKey, hearStrayKeys, SHORTCUTS } from './keys.ts'
import type { AttemptLink } from './row.tsx'
import { Scrubber } from './scrubber.tsx'
import { SearchBox } from './search-box.tsx'
import {
  setShowsReasoning,
  setShowsTimings,
  setShowsTools,
  showsReasoning,
  showsTimings,
  showsTools,
} from './settings.ts'
import { Stage } from './stage.tsx'
import { t } from './strings.ts'
import { Timings } from './timings.tsx'
import { togglePlay, Transport } from './transport.tsx'

const HELP = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.3-.9.6-.9 1.2M8 11.1v.1'

interface TheaterProps {
  decks: Deck[]
  /** The letter that a deck goes by in a comparison. */
  side?(deck: Deck): string | undefined
  /** Further buttons for the toolbar. */
  actions?: JSX.Element
  /** Shown between the toolbar and the stages. */
  children?: JSX.Element
  links?(deck: Deck): AttemptLink[]
}

function DeckView(props: { deck: Deck; number: number; side?: string; links?: AttemptLink[] }): JSX.Element {
  const { deck } = props
  const info = () => deck.tape().info
  onCleanup(() => deck.state() === 'playing' && deck.control((player) => player.pause()))
  return (
    <div class="pl-th-deck" data-deck={props.number}>
      <Show when={props.side}>
        <div class="pl-th-name">
          <b class="pl-th-side" data-side={props.side}>
            {props.side}
          </b>
          <span>{deck.name()}</span>
        </div>
      </Show>
      <Show when={info().tornAtLine}>{(line) => <Notice tone="warn">{t('torn', { line: line() })}</Notice>}</Show>
      <Show when={info().clockless}>
        <Notice tone="info">{t('clockless')}</Notice>
      </Show>
      <Stage deck={deck} links={props.links} />
      <Show when={showsTimings()}>
        <Timings deck={deck} />
      </Show>
      <Scrubber deck={deck} />
    </div>
  )
}

function Help(props: { onClose(): void }): JSX.Element {
  return (
    <TheaterDialog title={t('help')} onClose={props.onClose}>
      <dl class="pl-th-keys">
        <For each={SHORTCUTS}>
          {([keys, meaning]) => (
            <>
              <dt>
                <For each={keys}>{(key) => <kbd>{key}</kbd>}</For>
              </dt>
              <dd>{t(meaning)}</dd>
            </>
          )}
        </For>
      </dl>
    </TheaterDialog>
  )
}

/** The player, for one run or two. It knows nothing of dsh, so an export uses it as it is. */
export function Theater(props: TheaterProps): JSX.Element {
  let root!: HTMLDivElement
  let searchInput!: HTMLInputElement
  const [showsHelp, setShowsHelp] = createSignal(false)
  const focusStage = () => root.querySelector<HTMLElement>('.pl-th-scroller')?.focus({ preventScroll: true })
  const isAtStart = () =>
    props.decks.every((deck) => deck.state() === 'paused' && deck.time() === 0 && deck.duration() > 0 && !deck.spot())
  const keys = {
    '/': () => searchInput.select(),
    '?': () => setShowsHelp(true),
    f: () => void (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()).catch(() => {}),
  }
  hearStrayKeys(
    () => root,
    (event) => {
      focusStage()
      handleKey(event, props.decks, keys)
    },
  )
  onSettled(focusStage)
  // Opening or closing a comparison removes the button that had the focus.
  createEffect(
    () => props.decks,
    () => void (document.activeElement === document.body && focusStage()),
  )

  const toggle = (label: 'reasoning' | 'tools' | 'timings', isOn: () => boolean, set: (on: boolean) => void) => (
    <Button aria-pressed={isOn()} onClick={() => set(!isOn())}>
      {t(label)}
    </Button>
  )

  return (
    <div ref={root} class="pl-th" tabindex="-1" onKeyDown={(event) => handleKey(event, props.decks, keys)}>
      <div class="pl-toolbar">
        <SearchBox decks={props.decks} ref={(input) => (searchInput = input)} onLeave={focusStage} />
        {toggle('reasoning', showsReasoning, setShowsReasoning)}
        {toggle('tools', showsTools, setShowsTools)}
        {toggle('timings', showsTimings, setShowsTimings)}
        {props.actions}
        <IconButton label={t('help')} path={HELP} onClick={keys['?']} />
      </div>
      {props.children}
      <div class="pl-th-decks">
        <For each={props.decks}>
          {(deck, number) => (
            <DeckView deck={deck} number={number()} side={props.side?.(deck)} links={props.links?.(deck)} />
          )}
        </For>
        <Show when={isAtStart()}>
          {/* For the pointer only: the transport has the same button. */}
          <div
            class="pl-th-poster"
            aria-hidden="true"
            onClick={() => {
              togglePlay(props.decks)
              focusStage()
            }}
          >
            <Icon path={PLAY} filled />
          </div>
        </Show>
      </div>
      <Transport decks={props.decks} />
      <Show when={showsHelp()}>
        <Help onClose={() => setShowsHelp(false)} />
      </Show>
    </div>
  )
}
