// Where decks come from: a session on the host, or a file.
import { type Accessor, createSignal } from 'solid-js'
import { readLog } from '../../../src/core/log/read.ts'
import { applyPatch } from '../../../src/core/timeline/patch.ts'
import { Recorder } from '../../../src/core/timeline/recorder.ts'
import { createTape, type Tape } from '../../../src/core/timeline/tape.ts'
import { attemptRoute, type TapeLine, tapeRoute } from '../../../src/features/theater/routes.ts'
import { call, lines } from '../../api/transport.ts'
import { createDeck, type Deck, type DeckSource } from './deck.ts'
import { t } from './strings.ts'
import { unpackInWorker } from './unpack-in-worker.ts'

/** How long reading a file may keep the page busy. */
const SLICE_MS = 12

export interface Loading {
  signal: AbortSignal
  onProgress(share: number): void
}

function sessionSource(sessionId: string, name: () => string): DeckSource {
  return { name, sessionId, attempt: (index) => call(attemptRoute, { sessionId, take: String(index) }) }
}

export interface FollowedSession {
  /** Undefined until the whole session has arrived. */
  deck: Accessor<Deck | undefined>
  progress: Accessor<number>
  cursor(): { sessionId: string; recording?: string; from: string }
  onLine(line: TapeLine): void
}

/** Assembles a feed's lines. If the host starts over, the deck plays the old copy until the new one is whole. */
export function followedSession(sessionId: string, name: () => string): FollowedSession {
  const [deck, setDeck] = createSignal<Deck>()
  const [progress, setProgress] = createSignal(0)
  let tape = createTape()
  let recording: string | undefined
  /** The deck and its copy of the tape. A signal would give the old value to a line that comes in the same task. */
  let playing: { deck: Deck; tape: Tape } | undefined

  function firstDeck(): Deck {
    const first = createDeck(tape, { ...sessionSource(sessionId, name), followed: true })
    first.control((player) => player.canGoLive && player.toEnd())
    return first
  }

  return {
    deck,
    progress,
    cursor: () => ({ sessionId, recording, from: String(tape.beats.length) }),
    onLine(line) {
      if (line.recording !== recording) [tape, recording] = [createTape(), line.recording]
      applyPatch(tape, line.patch)
      if (tape.beats.length < line.total && playing?.tape !== tape) {
        return void setProgress(tape.beats.length / line.total)
      }
      playing?.deck.update(tape)
      playing = { tape, deck: playing?.deck ?? firstDeck() }
      setDeck(playing.deck)
    },
  }
}

/** A session as it stands now. It is not followed, as a page holds only one live response. */
export async function loadSession(sessionId: string, name: string, { signal, onProgress }: Loading): Promise<Deck> {
  const tape = createTape()
  const done = new AbortController()
  try {
    for await (const { patch, total } of lines(tapeRoute, { sessionId }, AbortSignal.any([signal, done.signal]))) {
      applyPatch(tape, patch)
      if (tape.beats.length >= total)
        return createDeck(
          tape,
          sessionSource(sessionId, () => name),
        )
      onProgress(tape.beats.length / total)
    }
  } finally {
    done.abort()
  }
  throw new Error(t('cutShort'))
}

export async function loadFile(file: File, { signal, onProgress }: Loading): Promise<Deck> {
  let busySince = performance.now()
  const log = await readLog(file, unpackInWorker, async (share) => {
    if (performance.now() - busySince < SLICE_MS) return
    onProgress(share)
    await new Promise((resolve) => setTimeout(resolve))
    signal.throwIfAborted()
    busySince = performance.now()
  })
  const recorder = new Recorder(log)
  return createDeck(recorder.update(), { name: () => file.name, attempt: async (index) => recorder.attempts[index] })
}
