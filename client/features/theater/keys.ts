import { onCleanup } from 'solid-js'
import { type Player, SPEEDS } from '../../../src/core/timeline/player.ts'
import { nextMark } from '../../../src/core/timeline/rail.ts'
import type { Deck } from './deck.ts'
import { setShowsReasoning, setShowsTools, setSpeed } from './settings.ts'
import { moveAll, togglePlay } from './transport.tsx'

const SKIP_MS = 5000
const LONG_SKIP_MS = 30_000

export const SHORTCUTS = [
  [['Space'], 'keyPlay'],
  [['←', '→'], 'keySkip'],
  [[',', '.'], 'keyStep'],
  [['[', ']'], 'keyMark'],
  [['0', '9'], 'keyShare'],
  [['Home', 'End'], 'keyEnds'],
  [['-', '+'], 'keySpeed'],
  [['r', 't'], 'keyHide'],
  [['f'], 'keyFull'],
  [['/'], 'search'],
  [['?'], 'help'],
] as const

function moveOf({ key, shiftKey }: KeyboardEvent): ((player: Player) => void) | undefined {
  if (/^\d$/.test(key)) return (player) => player.seek((player.pace.duration * Number(key)) / 10)
  const skip = shiftKey ? LONG_SKIP_MS : SKIP_MS
  const moves: Record<string, (player: Player) => void> = {
    ArrowLeft: (player) => player.seek(player.time - skip),
    ArrowRight: (player) => player.seek(player.time + skip),
    ',': (player) => player.step(-1),
    '.': (player) => player.step(1),
    '[': (player) => player.goToBeat(nextMark(player.tape, player.shown, -1)),
    ']': (player) => player.goToBeat(nextMark(player.tape, player.shown, 1)),
    Home: (player) => player.restart(),
    End: (player) => player.toEnd(),
  }
  return moves[key]
}

/**
 * Acts on a key pressed anywhere in the view, but for typing. On a scrubber, a move holds for that run alone. A select
 * such as Speed keeps Up, Down and Enter, which are not the player's.
 */
export function handleKey(event: KeyboardEvent, decks: Deck[], extra: Record<string, () => void>): void {
  const target = event.target as HTMLElement
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest('input, dialog')) return
  if (event.key === ' ' && target.closest('button')) return
  const faster = () => setSpeed((current) => SPEEDS.find((value) => value > current) ?? current)
  const actions: Record<string, () => void> = {
    ' ': () => togglePlay(decks),
    '-': () => setSpeed((current) => SPEEDS.findLast((value) => value < current) ?? current),
    '+': faster,
    '=': faster,
    r: () => setShowsReasoning((shows) => !shows),
    t: () => setShowsTools((shows) => !shows),
    ...extra,
  }
  const move = moveOf(event)
  const own = target.closest('[role="slider"]')?.closest<HTMLElement>('[data-deck]')?.dataset.deck
  if (move) moveAll(own ? [decks[Number(own)]] : decks, move)
  else if (event.key in actions) actions[event.key]()
  else return
  event.preventDefault()
}

/**
 * A button that is disabled or removed while it has the focus leaves the keys with the page's body. `onKey` gets those.
 * Call it under a Solid owner.
 */
export function hearStrayKeys(root: () => HTMLElement, onKey: (event: KeyboardEvent) => void): void {
  let focused: Element | undefined
  const listening = new AbortController()
  const { signal } = listening
  function remember({ target }: FocusEvent): void {
    focused = target instanceof Element && root().contains(target) ? target : undefined
  }
  function rescue(event: KeyboardEvent): void {
    const isLost = focused && (!focused.isConnected || focused.matches(':disabled'))
    if (isLost && event.target === document.body) onKey(event)
  }
  document.addEventListener('focusin', remember, { signal })
  document.addEventListener('keydown', rescue, { signal })
  onCleanup(() => listening.abort())
}
