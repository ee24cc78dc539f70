import { lastActivity, waitingNotes } from '../../core/endpoint/turn-notes.ts'
import type { Deltas } from '../../core/log/index.ts'
import type { TokenTable } from '../../core/tokens/table.ts'
import { loggedSamples, type RunSample, withEarlierSamples } from './kept-samples.ts'
import { type LiveRun, liveRuns } from './live-run.ts'
import type { RunsLine, RunSummary } from './routes.ts'
import { packedText, type Run, runNotes, sampleSummary } from './runs.ts'

/** Only the samples of the attempt under way have a table. */
type LiveSample = RunSample & { table?: TokenTable }

const UNWRITTEN = { end: 'streaming', tokenCount: 0 } as const

/** The attempt that the run is making. Undefined once dsh has logged its failure, as the log then has its text. */
function attemptOf(sessionId: string, { turn, message }: Run): LiveRun | undefined {
  const current = liveRuns.get(sessionId)
  // The session's live run may already be the next one in the queue, before this reader has seen the end of its own.
  if (!current || current.requestId !== message.source.rpcId) return undefined
  return current.hasFailed && turn.attempts.at(-1)?.outcome === 'failed' ? undefined : current
}

function liveSamples({ turn, spec }: Run, attempt: LiveRun | undefined): LiveSample[] {
  const last = turn.attempts.at(-1)
  const latest: LiveSample[] =
    attempt?.samples.map(({ facts, table }) => ({ facts, table, text: table.text })) ??
    loggedSamples(last?.outcome === 'failed' ? undefined : last, spec?.settings.samples ?? 1, UNWRITTEN)
  const failed = turn.attempts.filter(({ outcome, step }) => outcome === 'failed' && step === last?.step)
  // A failed attempt's text is shown until the retry writes. It is marked as streaming, since the run may still
  // succeed.
  return withEarlierSamples(latest, failed).map((sample, index) =>
    index < latest.length && sample !== latest[index] ? { text: sample.text, facts: UNWRITTEN } : sample,
  )
}

/**
 * Remembers what one reader of the feed has been sent of the run under way, so that each line carries only what is new.
 */
export class LiveCursor {
  /** For each sample, its table or else its fixed text, and how much of that has been sent. */
  #sent: { source: TokenTable | string; count: number; length: number }[] = []
  #last = ''
  readonly #sessionId: string
  readonly #run: Run
  readonly #summary: RunSummary

  constructor(sessionId: string, run: Run, summary: RunSummary) {
    this.#sessionId = sessionId
    this.#run = run
    this.#summary = summary
  }

  next(deltas: Deltas): RunsLine | undefined {
    const { turn } = this.#run
    const attempt = attemptOf(this.#sessionId, this.#run)
    // The attempt has completed, so a `settled` line comes next. A line made from the logged deltas would lose the
    // probabilities that the reader has.
    if (!attempt && this.#last && turn.attempts.at(-1)?.outcome === 'completed') return undefined

    const samples = liveSamples(this.#run, attempt)
    const silenceMs = attempt ? attempt.silenceMs : Date.now() - lastActivity(turn)
    const notes = [...waitingNotes(turn, silenceMs), ...runNotes(turn, deltas)]
    const sent = this.#sent
    const restart =
      samples.length !== sent.length || samples.some(({ table, text }, at) => (table ?? text) !== sent[at].source)
    const state = JSON.stringify([notes, samples.map(({ facts, text }) => [facts, text.length])])
    if (!restart && state === this.#last) return undefined
    this.#last = state

    const tokens = samples.map(({ table, text }, at) => {
      const { count, length } = restart ? { count: 0, length: 0 } : sent[at]
      return table?.pack(count, length) ?? packedText(text, length)
    })
    this.#sent = samples.map(({ table, text }) => ({
      source: table ?? text,
      count: table?.count ?? 0,
      length: text.length,
    }))
    return { kind: 'live', summary: { ...this.#summary, notes, samples: samples.map(sampleSummary) }, restart, tokens }
  }
}
