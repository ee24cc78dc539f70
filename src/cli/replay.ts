import { setTimeout as sleep } from 'node:timers/promises'
import { splitsPair } from '../core/text.ts'
import { formatAttempt } from '../core/timeline/format.ts'
import { Pace } from '../core/timeline/pace.ts'
import { DEFAULT_MAX_PAUSE } from '../core/timeline/player.ts'
import { record } from '../core/timeline/recorder.ts'
import { foldedLength } from '../core/timeline/rows.ts'
import type { Cue, Tape } from '../core/timeline/tape.ts'
import { choiceOption, type Command, type Flags, wholeNumber } from './command.ts'
import { CLOCKLESS, labelOf } from './labels.ts'
import { openLog } from './open-log.ts'
import { paint, safe, warn, write } from './terminal.ts'

const ONLY_KINDS = { text: 'text', reasoning: 'reasoning', tools: 'call' }
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000 }
const FLUSH_CHARACTERS = 2 ** 16

/** Formats the text that one cue gained in a stretch of beats. */
type Render = (cue: Cue, text: string) => string

function speedOf({ speed = '1' }: Flags): number {
  if (Number(speed) > 0) return Number(speed)
  throw new Error(`--speed takes a number above 0, not "${speed}".`)
}

function maxPauseOf({ 'max-pause': value }: Flags): number {
  if (value === undefined) return DEFAULT_MAX_PAUSE
  if (/^(?:inf(?:inity)?|none|∞)$/i.test(String(value))) return Infinity
  const [, amount, unit = 'ms'] = /^(\d+(?:\.\d+)?)(ms|s)?$/.exec(String(value)) ?? []
  if (amount) return Number(amount) * UNIT_MS[unit]
  throw new Error(`--max-pause takes a time such as 500ms or 2s, or "none", not "${value}".`)
}

function transcript(tape: Tape): Render {
  let current: Cue | undefined
  let endsLine = true
  return (cue, text) => {
    let output = ''
    if (cue !== current) {
      const place = cue.index < 0 ? `turn ${cue.turn}` : formatAttempt(tape.takes[cue.take])
      const colour = cue.isError ? 'red' : cue.kind === 'prompt' ? 'blue' : 'cyan'
      output = `${endsLine ? '' : '\n'}${current ? '\n' : ''}${paint(['bold', colour], labelOf(cue))} ${paint('dim', place)}\n`
      current = cue
      endsLine = true
    }
    const kept = cue.kind === 'prompt' || cue.index >= 0 ? text : text.slice(0, foldedLength(cue))
    const body = safe(kept) + (kept && kept !== text ? ` … (${text.length - kept.length} more characters)` : '')
    if (body) endsLine = body.endsWith('\n')
    return output + (cue.kind === 'text' || cue.kind === 'prompt' ? body : paint('dim', body))
  }
}

/**
 * Writes each stretch of beats when its first beat is due, by `dueAt`. A surrogate pair is never split between two
 * writes.
 */
async function play(tape: Tape, include: (cue: Cue) => boolean, render: Render, dueAt: (beat: number) => number) {
  const { length, blocks, ends } = tape.beats
  const written = new Uint32Array(tape.cues.length)
  const start = performance.now()
  let [output, now] = ['', 0]
  for (let beat = 0; beat < length;) {
    const [number, first] = [blocks[beat], beat++]
    const cue = tape.cues[number]
    if (!include(cue)) continue
    if (dueAt(first) > now || output.length > FLUSH_CHARACTERS) {
      await write(output)
      output = ''
      while ((now = performance.now() - start) < dueAt(first)) await sleep(Math.min(dueAt(first) - now, 60_000))
    }
    while (beat < length && blocks[beat] === number && dueAt(beat) <= now) beat++
    const end = ends[beat - 1] - (splitsPair(cue.text, ends[beat - 1]) ? 1 : 0)
    output += render(cue, cue.text.slice(written[number], end))
    written[number] = end
  }
  await write(output)
}

/** Prints the first `count` beats with their times. `--frames` is the public name of this. */
async function listBeats(tape: Tape, include: (cue: Cue) => boolean, count: number, timeOf: (beat: number) => number) {
  const { length, blocks, ends } = tape.beats
  const starts = new Uint32Array(tape.cues.length)
  let output = ''
  for (let [beat, listed] = [0, 0]; beat < length && listed < count; beat++) {
    const cue = tape.cues[blocks[beat]]
    if (!include(cue)) continue
    const text = JSON.stringify(cue.text.slice(starts[blocks[beat]], ends[beat]))
    starts[blocks[beat]] = ends[beat]
    output += `${++listed}\t${(timeOf(beat) / 1000).toFixed(3)}\t${labelOf(cue)}\t${safe(text)}\n`
    if (output.length < FLUSH_CHARACTERS) continue
    await write(output)
    output = ''
  }
  await write(output)
}

export const replay: Command = {
  summary: 'Play a session in the terminal at its real cadence',
  operands: ['LOG'],
  options: {
    speed: { type: 'string' },
    'max-pause': { type: 'string' },
    frames: { type: 'string' },
    only: { type: 'string' },
    instant: { type: 'boolean' },
  },
  help: [
    ['--speed N', 'Play N times as fast (default 1)'],
    ['--max-pause TIME', 'Shorten longer pauses to this: 500ms, 2s or none (default 2s)'],
    ['--frames N', 'List the first N frames with their times, and do not play'],
    ['--only KIND', 'Only the deltas of text, reasoning or tools; into a pipe, exactly as logged'],
    ['--instant', 'Do not wait'],
  ],
  async run([name], flags) {
    const [speed, maxPause, listed] = [speedOf(flags), maxPauseOf(flags), wholeNumber(flags, 'frames')]
    const only = choiceOption(flags, 'only', ['text', 'reasoning', 'tools'])
    const tape = record(await openLog(name))
    const pace = new Pace(tape, maxPause)
    const timeOf = (beat: number) => pace.timeOf(beat) / speed
    // With `--only`, a pipe gets exactly the logged deltas. A terminal also gets the blocks that arrived without
    // deltas.
    const exact = only !== undefined && !process.stdout.isTTY
    const include = (cue: Cue) => !only || (cue.kind === ONLY_KINDS[only] && !(exact && cue.whole))
    if (tape.info.clockless && !flags.instant) warn(`${CLOCKLESS}, so they play at an even pace.`)
    if (listed !== undefined) return listBeats(tape, include, listed, timeOf)
    await play(tape, include, exact ? (_, text) => text : transcript(tape), flags.instant ? () => 0 : timeOf)
    if (!exact) await write('\n')
  },
}
