import { createSignal } from 'solid-js'
import type { Attempt } from '../../../src/core/log/index.ts'
import { Player } from '../../../src/core/timeline/player.ts'
import { foldedLength } from '../../../src/core/timeline/rows.ts'
import type { Match } from '../../../src/core/timeline/search.ts'
import type { Tape } from '../../../src/core/timeline/tape.ts'
import { maxPause } from './settings.ts'

/** While a session runs, the views that read the whole tape are redrawn no more often than this. */
const OVERVIEW_MS = 400

export interface DeckSource {
  name(): string
  followed?: boolean
  /** Absent for a file and in an export. */
  sessionId?: string
  /** The log's record of one of the tape's attempts, with its request. Absent in an export. */
  attempt?(index: number): Promise<Attempt>
}

export type Deck = ReturnType<typeof createDeck>

/** A deck is one run's player, as signals. It needs no owner, so it can outlive the tab and keep its place. */
export function createDeck(firstTape: Tape, source: DeckSource) {
  const createPlayer = (tape: Tape) => new Player(tape, { followed: source.followed, maxPause: maxPause() })
  let player = createPlayer(firstTape)
  let isMarked = false
  let overviewTimer: ReturnType<typeof setTimeout> | undefined
  const [tape, setTape] = createSignal(firstTape, { equals: false })
  const [overview, setOverview] = createSignal(firstTape, { equals: false })
  const [pace, setPace] = createSignal(player.pace)
  const [shown, setShown] = createSignal(player.shown)
  const [time, setTime] = createSignal(player.time)
  const [state, setState] = createSignal(player.state)
  const [spot, setSpot] = createSignal<Match | undefined>(undefined, { equals: false })
  const [unfolded, setUnfolded] = createSignal<ReadonlySet<number>>(new Set())

  function control(action: (player: Player) => void): void {
    action(player)
    setPace(player.pace)
    setShown(player.shown)
    setTime(player.time)
    setState(player.state)
  }

  function showSpot(match: Match | undefined): void {
    isMarked = match !== undefined
    setSpot(match)
  }

  function unfold(cue: number, open: boolean): void {
    setUnfolded((cues) => new Set(open ? [...cues, cue] : [...cues].filter((other) => other !== cue)))
  }

  /** A move by the viewer: the stage goes back to the playhead, or to the highlighted `span` if one is given. */
  function jump(action: (player: Player) => void, span?: Match): void {
    control(action)
    if (span?.field === 'text' && span.to > foldedLength(player.tape.cues[span.cue])) unfold(span.cue, true)
    showSpot(span)
  }

  /** Takes the highlight of a match or a difference off the stage. */
  function unmark(): void {
    if (isMarked) showSpot(undefined)
  }

  /** Call it when the tape has grown, or with another copy of the same session. */
  function update(next: Tape): void {
    if (next !== player.tape) {
      const before = player
      player = createPlayer(next)
      player.showBeat(before.shown - 1)
      player.state = before.state
      setUnfolded(new Set<number>())
      showSpot(undefined)
      setOverview(next)
    }
    setTape(next)
    control(() => player.grew())
    overviewTimer ??= setTimeout(() => {
      overviewTimer = undefined
      setOverview(player.tape)
    }, OVERVIEW_MS)
  }

  return {
    ...source,
    /** Changes with each delta of a running session. */
    tape,
    /** The same tape, but it changes seldom. */
    overview,
    pace,
    shown,
    time,
    state,
    spot,
    unfolded,
    duration: () => (tape(), pace().duration),
    control,
    jump,
    unmark,
    unfold,
    update,
  }
}
