// A session's runs, derived from its log: one for each turn that has a prompt.
import { attemptNotes, failureNotes, retriedAttempts, type TurnNote } from '../../core/endpoint/turn-notes.ts'
import { type Deltas, isPrompt, type Message, textOf, type Turn } from '../../core/log/index.ts'
import { readRunRecord, type SampleFacts } from '../../core/request/playground/record.ts'
import type { RunSpec } from '../../core/request/playground/run-spec.ts'
import type { NodeId } from '../../core/request/playground/spans.ts'
import { head, tail } from '../../core/text.ts'
import type { PackedTokens } from '../../core/tokens/packed.ts'
import { TokenTable } from '../../core/tokens/table.ts'
import { ifUnreadable } from '../../harness/files.ts'
import { earlierAttempts, loggedSamples, type RunSample, withEarlierSamples } from './kept-samples.ts'
import type { RunSummary } from './routes.ts'

export interface Run {
  turn: Turn
  message: Message
  spec?: RunSpec
  /** Why the run spec cannot be read. The run then has only what dsh logged. */
  unreadable?: string
  host?: string
  samples: RunSample[]
}

const LEAD_LENGTH = 14

const promptIn = (turn: Turn): Message | undefined =>
  turn.messages.findLast(({ message }) => isPrompt(message))?.message

function endOf(turn: Turn): Pick<SampleFacts, 'end' | 'error'> {
  const error = turn.end?.error?.message
  if (error !== undefined) return { end: 'failed', error }
  const ends: Record<string, SampleFacts['end']> = { completed: 'stop', 'max-tokens': 'length', aborted: 'cancelled' }
  return { end: ends[turn.end?.kind ?? ''] ?? 'interrupted' }
}

function unrecordedSamples(turn: Turn, asked = 1): RunSample[] {
  const last = turn.attempts.at(-1)
  const usage = Math.max(asked, last?.blocks.length ?? 0) === 1 && last?.usage
  return loggedSamples(last, asked, { ...endOf(turn), tokenCount: 0, ...(usage && { usage }) })
}

export async function readRun(
  turn: Turn,
  findSpec: (id: string | undefined) => Promise<RunSpec | undefined>,
): Promise<Run | undefined> {
  const message = promptIn(turn)
  if (!message) return undefined
  const recordOf = () => readRunRecord(turn.attempts.at(-1)?.message?.source.replayState)
  let record = recordOf()
  let unreadable: string | undefined
  const spec = record?.ticket ?? (await findSpec(message.source.rpcId).catch(ifUnreadable((why) => (unreadable = why))))
  // While the file was looked for, the run may have finished, which moves its run spec from the file into the record.
  record ??= recordOf()
  const latest =
    record?.samples.map(({ facts, tokens }) => ({ facts, tokens, text: tokens.text })) ??
    unrecordedSamples(turn, spec?.settings.samples)
  const samples = withEarlierSamples(latest, earlierAttempts(turn))
  return { turn, message, spec: record?.ticket ?? spec, unreadable, host: record?.host, samples }
}

/** A prompt from outside our editor names no parent, but may well go on from the run before it. */
export function parentOf(run: Run, previous: Run | undefined): NodeId | undefined {
  if (run.spec?.parent || !previous || run.spec?.spans.length) return run.spec?.parent
  const prompt = textOf(run.message.content)
  const before = textOf(previous.message.content)
  const sample = prompt.startsWith(before)
    ? previous.samples.findIndex(({ text }) => text && prompt.startsWith(text, before.length))
    : -1
  return sample === -1 ? undefined : { run: previous.turn.turn, sample }
}

function leadOf(prompt: string, spec: RunSpec | undefined): string {
  const [at = 0, length = 0] = spec?.spans.findLast(([at, , , , , swapped]) => !swapped && at < prompt.length) ?? []
  const own = prompt.slice(at + length)
  return own.length > LEAD_LENGTH ? `…${tail(own, LEAD_LENGTH)}` : own
}

export const runNotes = (turn: Turn, deltas: Deltas): TurnNote[] => [
  ...attemptNotes(turn, deltas),
  ...failureNotes(retriedAttempts(turn)),
]

export const sampleSummary = ({ facts, text }: RunSample): RunSummary['samples'][number] => ({
  ...facts,
  preview: head(text, 80),
})

export function summarizeRun(run: Run, previous: Run | undefined, deltas: Deltas): RunSummary {
  const { turn, message, spec } = run
  const { model, maxTokens, temperature, stop } = turn.attempts.at(-1)?.header?.config ?? {}
  // dsh fixes a call's model before the session's settings are read, so a call that failed may never have named it.
  const logged = { ...(!turn.end?.error && { model }), maxTokens, temperature, stops: stop }
  const notes = runNotes(turn, deltas)
  return {
    run: turn.turn,
    id: message.source.rpcId,
    parent: parentOf(run, previous),
    settings: spec?.settings ?? logged,
    host: run.host,
    lead: leadOf(textOf(message.content), spec),
    unreadable: run.unreadable,
    fillsMiddle: Boolean(spec?.suffix),
    samples: run.samples.map(sampleSummary),
    ...(notes.length > 0 && { notes }),
  }
}

/** A text that has no probabilities, from the offset `textFrom` on. */
export function packedText(text: string, textFrom = 0): PackedTokens {
  const table = new TokenTable()
  table.append(text, [])
  return table.pack(0, textFrom)
}

export const packedSamples = (run: Run): PackedTokens[] =>
  run.samples.map(({ text, tokens }) => tokens ?? packedText(text))
