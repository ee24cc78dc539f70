import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, For, Show } from 'solid-js'
import { formatDuration } from '../../../src/core/timeline/format.ts'
import { MAX_PAUSES, type Player, SPEEDS } from '../../../src/core/timeline/player.ts'
import { Button, IconButton } from '../../ui/controls.tsx'
import { PLAY } from '../../ui/icons.ts'
import type { Deck } from './deck.ts'
import { maxPause, setMaxPause, setSpeed, speed } from './settings.ts'
import { t } from './strings.ts'

const PAUSE = 'M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z'
const RESTART = 'M3.2 6.2A5 5 0 1 1 3 9M3 2.8v3.5h3.5'
const STEP_BACK = 'M11.5 4v8L6 8zM4 4v8'
const STEP_FORWARD = 'M4.5 4v8L10 8zM12 4v8'
/** After a hidden tab or a long stall of the page, playback goes on from where it was. */
const LONGEST_FRAME_MS = 500

const isMoving = (deck: Deck) => deck.state() === 'playing' || deck.state() === 'live'

export function moveAll(decks: Deck[], action: (player: Player) => void): void {
  for (const deck of decks) deck.jump(action)
}

/** Of two runs, the one that has ended waits until the other has too; only then do both start again. */
export function togglePlay(decks: Deck[]): void {
  if (decks.some(isMoving)) return decks.forEach((deck) => deck.control((player) => player.pause()))
  const unfinished = decks.filter((deck) => deck.shown() < deck.tape().beats.length)
  moveAll(unfinished.length > 0 ? unfinished : decks, (player) => player.play())
}

/** Drives the decks that are playing, one step a frame, and keeps them to the settings. */
function drive(decks: () => Deck[]): void {
  createEffect(
    () => ({ limit: maxPause(), all: decks() }),
    ({ limit, all }) => {
      for (const deck of all) deck.control((player) => player.pace.maxPause === limit || player.setMaxPause(limit))
    },
  )
  const isPlaying = createMemo(() => decks().some((deck) => deck.state() === 'playing'))
  createEffect(isPlaying, (shouldTick) => {
    if (!shouldTick) return undefined
    let last = performance.now()
    let request = requestAnimationFrame(function tick(now) {
      const elapsed = Math.min(Math.max(0, now - last), LONGEST_FRAME_MS) * speed()
      last = now
      request = requestAnimationFrame(tick)
      for (const deck of decks()) deck.control((player) => player.advance(elapsed))
    })
    return () => cancelAnimationFrame(request)
  })
}

function Choice(props: {
  label: string
  value: number
  values: number[]
  format(value: number): string
  onChange(value: number): void
}): JSX.Element {
  const values = () => [...new Set([...props.values, props.value])].sort((a, b) => a - b)
  return (
    <label class="pl-th-choice">
      {props.label}
      <select class="pl-input" onChange={(event) => props.onChange(Number(event.currentTarget.value))}>
        <For each={values()}>
          {(value) => (
            <option value={value} selected={value === props.value}>
              {props.format(value)}
            </option>
          )}
        </For>
      </select>
    </label>
  )
}

export function Transport(props: { decks: Deck[] }): JSX.Element {
  drive(() => props.decks)
  const playing = () => props.decks.some(isMoving)
  const running = () => props.decks.find((deck) => deck.followed && deck.tape().info.open)
  const saved = () => props.decks.map((deck) => (deck.tape(), deck.pace().saved))
  const move = (action: (player: Player) => void) => () => moveAll(props.decks, action)
  return (
    <div class="pl-th-transport">
      <IconButton
        variant="primary"
        label={t(playing() ? 'pause' : 'play')}
        path={playing() ? PAUSE : PLAY}
        filled
        onClick={() => togglePlay(props.decks)}
      />
      <IconButton label={t('restart')} path={RESTART} onClick={move((player) => player.restart())} />
      <IconButton label={t('stepBack')} path={STEP_BACK} onClick={move((player) => player.step(-1))} />
      <IconButton label={t('stepForward')} path={STEP_FORWARD} onClick={move((player) => player.step(1))} />
      <Show when={running()}>
        {(deck) => (
          <Button
            class="pl-th-live"
            aria-pressed={deck().state() === 'live'}
            onClick={() => deck().jump((player) => player.toEnd())}
          >
            {t('live')}
          </Button>
        )}
      </Show>
      <span class="pl-spacer pl-th-saved">
        {saved().some((ms) => ms > 0) && t('compressed', { time: saved().map(formatDuration).join(' / ') })}
      </span>
      <Choice label={t('speed')} value={speed()} values={SPEEDS} format={(value) => `${value}×`} onChange={setSpeed} />
      <Choice
        label={t('maxPause')}
        value={maxPause()}
        values={MAX_PAUSES}
        format={(ms) => (ms === Infinity ? '∞' : formatDuration(ms))}
        onChange={setMaxPause}
      />
    </div>
  )
}
