// A session's runs, derived from its log: one for each turn that has a prompt.
import { isPrompt, type Message, textOf, type Turn } from '../../log/index.ts'
import { head, tail } from '../../text.ts'
import type { PackedTokens } from '../tokens/packed.ts'
import { TokenTable } from '../tokens/table.ts'
import type { RunSummary } from './protocol.ts'
import { readRecord, type SampleFacts } from './record.ts'
import type { NodeId } from './spans.ts'
import { type Ticket } from './ticket.ts'

export interface Run {
  turn: Turn
  message: Message
  ticket?: Ticket
  host?: string
  samples: { facts: SampleFacts; text: string; tokens?: PackedTokens }[]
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

/** Without a record, the text comes from the logged deltas: dsh drops blank blocks from a cancelled message. */
function loggedSamples(turn: Turn, ticket: Ticket | undefined): Run['samples'] {
  const { blocks = [], usage } = turn.attempts.at(-1) ?? {}
  const count = Math.max(ticket?.settings.samples ?? 1, blocks.length)
  const facts = { ...endOf(turn), tokenCount: 0, ...(usage && count === 1 && { usage }) }
  return Array.from({ length: count }, (_, sample) => ({
    facts,
    text: blocks.find(({ index }) => index === sample)?.text ?? '',
  }))
}

export async function readRun(
  turn: Turn,
  findTicket: (id: string | undefined) => Promise<Ticket | undefined>,
): Promise<Run | undefined> {
  const message = promptIn(turn)
  if (!message) return undefined
  const recordOf = () => readRecord(turn.attempts.at(-1)?.message?.source.replayState)
  let record = recordOf()
  const ticket = record?.ticket ?? (await findTicket(message.source.rpcId))
  // The run may have settled, and its ticket been removed, while the ticket was looked for.
  record ??= recordOf()
  if (!record) return { turn, message, ticket, samples: loggedSamples(turn, ticket) }
  const samples = record.samples.map(({ facts, tokens }) => ({ facts, tokens, text: tokens.text }))
  return { turn, message, ticket: record.ticket, host: record.host, samples }
}

/** A prompt from outside our editor names no parent, but may well go on from the run before it. */
export function parentOf(run: Run, previous: Run | undefined): NodeId | undefined {
  if (run.ticket?.parent || !previous || run.ticket?.spans.length) return run.ticket?.parent
  const prompt = textOf(run.message.content)
  const before = textOf(previous.message.content)
  const sample = prompt.startsWith(before)
    ? previous.samples.findIndex(({ text }) => text && prompt.startsWith(text, before.length))
    : -1
  return sample === -1 ? undefined : { run: previous.turn.turn, sample }
}

function leadOf(prompt: string, ticket: Ticket | undefined): string {
  const [at = 0, length = 0] = ticket?.spans.findLast(([at, , , , , swapped]) => !swapped && at < prompt.length) ?? []
  const own = prompt.slice(at + length)
  return own.length > LEAD_LENGTH ? `…${tail(own, LEAD_LENGTH)}` : own
}

export function summarize(run: Run, previous: Run | undefined): RunSummary {
  const { turn, message, ticket } = run
  const { model, maxTokens, temperature, stop } = turn.attempts.at(-1)?.header?.config ?? {}
  return {
    run: turn.turn,
    id: message.source.rpcId,
    parent: parentOf(run, previous),
    settings: ticket?.settings ?? { model, maxTokens, temperature, stops: stop },
    host: run.host,
    lead: leadOf(textOf(message.content), ticket),
    fillsMiddle: Boolean(ticket?.suffix),
    samples: run.samples.map(({ facts, text }) => ({ ...facts, preview: head(text, 80) })),
  }
}

export function packedSamples(run: Run): PackedTokens[] {
  return run.samples.map(({ text, tokens }) => {
    if (tokens) return tokens
    const table = new TokenTable()
    table.append(text, [])
    return table.pack()
  })
}
