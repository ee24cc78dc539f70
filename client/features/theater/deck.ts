import { batch, createSignal, untrack } from 'solid-js'
import type { Attempt } from '../../../src/core/log/index.ts'
import { Player } from '../../../src/core/timeline/player.ts'
import { foldedLength } from '../../../src/core/timeline/rows.ts'
import type { Match } from '../../../src/core/timeline/search.ts'
import type { Tape } from '../../../src/core/timeline/tape.ts'
import { maxPause } from './settings.ts'

/** What costs a pass over the whole tape is redone no more often than this while a session runs. */
const OVERVIEW_MS = 400

export interface DeckSource {
  name(): string
  followed?: boolean
  /** Absent for a file and in an export. */
  sessionId?: string
  /** The model call behind a take. Absent in an export. */
  attempt?(take: number): Promise<Attempt>
}

export type Deck = ReturnType<typeof createDeck>

/** A player as signals. It needs no owner, so it can outlive the tab and keep its place. */
export function createDeck(firstTape: Tape, source: DeckSource) {
  const createPlayer = (tape: Tape) => new Player(tape, { followed: source.followed, maxPause: maxPause() })
  let player = createPlayer(firstTape)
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
    batch(() => {
      action(player)
      setPace(player.pace)
      setShown(player.shown)
      setTime(player.time)
      setState(player.state)
    })
  }

  function unfold(cue: number, open: boolean): void {
    setUnfolded((cues) => new Set(open ? [...cues, cue] : [...cues].filter((other) => other !== cue)))
  }

  /** A move by the viewer: the stage goes back to the playhead, or to `span` if one is given. */
  function jump(action: (player: Player) => void, span?: Match): void {
    batch(() => {
      control(action)
      if (span?.field === 'text' && span.to > foldedLength(player.tape.cues[span.cue])) unfold(span.cue, true)
      setSpot(span)
    })
  }

  /** Takes the highlight of a match or a difference off the stage. */
  function unmark(): void {
    if (untrack(spot)) setSpot(undefined)
  }

  /** Call it when the tape has grown, or with another copy of the same session. */
  function update(next: Tape): void {
    batch(() => {
      if (next !== player.tape) {
        const before = player
        player = createPlayer(next)
        player.showBeat(before.shown - 1)
        player.state = before.state
        setUnfolded(new Set<number>())
        setSpot(undefined)
        setOverview(next)
      }
      setTape(next)
      control(() => player.grew())
    })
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
