import { nanoid } from 'nanoid'
import type { Attempt, SessionLog } from '../../core/log/index.ts'
import { patchFrom } from '../../core/timeline/patch.ts'
import { Recorder } from '../../core/timeline/recorder.ts'
import type { TapeLine } from './routes.ts'

/** A line of this size takes a few milliseconds to write and to apply, so neither dsh nor the page stalls. */
const BEATS_PER_LINE = 25_000

/** All pages that watch a session share one recording, which goes when its log does. */
const recordings = new WeakMap<SessionLog, { id: string; recorder: Recorder }>()

function recordingOf(log: SessionLog): { id: string; recorder: Recorder } {
  const recording = recordings.get(log) ?? { id: nanoid(), recorder: new Recorder(log) }
  recordings.set(log, recording)
  return recording
}

/** The session's attempts, numbered as on its tape. */
export function recordedAttempts(log: SessionLog): Attempt[] {
  const { recorder } = recordingOf(log)
  recorder.update()
  return recorder.attempts
}

/** Returns a function that gives the next line that a reader at `cursor` lacks, if there is one. */
export function tapeLines(log: SessionLog, cursor: { recording?: string; from: number }): () => TapeLine | undefined {
  const recording = recordingOf(log)
  let sent = cursor.recording === recording.id ? cursor.from : 0
  let sentState = ''
  return () => {
    const tape = recording.recorder.update()
    const total = tape.beats.length
    // A title, a usage count or the end of a turn changes the tape without adding a beat.
    const state = JSON.stringify([tape.info, tape.takes.at(-1)])
    if (sent >= total && state === sentState) return undefined
    const from = Math.min(sent, total)
    sent = Math.min(total, from + BEATS_PER_LINE)
    sentState = state
    return { recording: recording.id, total, patch: patchFrom(tape, from, sent) }
  }
}
