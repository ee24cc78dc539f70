import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, onCleanup, Show } from 'solid-js'
import { type Match, MAX_HITS, searchTape } from '../../../src/core/timeline/search.ts'
import { beatOfLength, type Tape } from '../../../src/core/timeline/tape.ts'
import { Icon, IconButton } from '../../ui/controls.tsx'
import { LEFT, RIGHT, SEARCH } from '../../ui/icons.ts'
import { shownOf } from './captions.ts'
import type { Deck } from './deck.ts'
import { t } from './strings.ts'

/** A caption appears with the first character of its cue. */
const beatOf = (tape: Tape, { cue, field, to }: Match) => beatOfLength(tape, cue, field === 'text' ? to : 1)

/** Goes to the moment at which a phrase was complete. */
export function SearchBox(props: {
  decks: Deck[]
  ref: (input: HTMLInputElement) => void
  onLeave(): void
}): JSX.Element {
  const [phrase, setPhrase] = createSignal('')
  const [current, setCurrent] = createSignal(-1)
  const hits = createMemo(() =>
    props.decks.flatMap((deck) =>
      searchTape(deck.overview(), phrase(), shownOf(deck.overview())).map((span) => ({ deck, span })),
    ),
  )
  const unmark = () => props.decks.forEach((deck) => deck.unmark())
  onCleanup(unmark)

  function move(by: 1 | -1): void {
    const count = hits().length
    if (count === 0) return
    const next = (Math.max(current(), by > 0 ? -1 : 0) + by + count) % count
    const { deck, span } = hits()[next]
    setCurrent(next)
    for (const other of props.decks) if (other !== deck) other.unmark()
    deck.jump((player) => player.showBeat(beatOf(player.tape, span)), span)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return
    if (event.key === 'Enter') move(event.shiftKey ? -1 : 1)
    if (event.key === 'Escape') props.onLeave()
  }

  function summary(): string {
    const count = hits().length >= MAX_HITS ? `${hits().length}+` : hits().length
    if (count === 0) return t('noHits')
    return current() < 0 || current() >= hits().length
      ? t('hitCount', { count })
      : t('hits', { number: current() + 1, count })
  }

  return (
    <div class="pl-th-search" role="search">
      <Icon path={SEARCH} />
      <input
        ref={props.ref}
        class="pl-input"
        type="search"
        aria-label={t('search')}
        placeholder={t('search')}
        onInput={(event) => {
          unmark()
          setCurrent(-1)
          setPhrase(event.currentTarget.value)
        }}
        onKeyDown={onKeyDown}
      />
      <Show when={phrase()}>
        <span class="pl-muted" role="status">
          {summary()}
        </span>
        <IconButton label={t('previousHit')} path={LEFT} disabled={hits().length === 0} onClick={() => move(-1)} />
        <IconButton label={t('nextHit')} path={RIGHT} disabled={hits().length === 0} onClick={() => move(1)} />
      </Show>
    </div>
  )
}
