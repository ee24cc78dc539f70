import type { AdapterChunk } from '../../harness/llm.ts'
import { candidatesIn } from './candidate.ts'
import type { Metric, NoSuggestionReason, SuggestReply } from './routes.ts'

export interface Generation {
  start(): Promise<AsyncIterable<AdapterChunk>>
  /** The draft that a candidate leads to, or undefined to refuse it. */
  validate(candidate: string): string | undefined
  provider: string
  /** The reason of its abort is the `NoSuggestionReason` to reply with. */
  signal: AbortSignal
  /** Milliseconds since the host was asked. */
  elapsed(): number
}

export type Measurement = Pick<Metric, 'result' | 'code' | 'times' | 'usage'>

const ENDS_CANDIDATE = /"\s*\}/
const FIRST_TIMES: Record<string, 'firstReasoning' | 'firstText' | undefined> = {
  'reasoning-delta': 'firstReasoning',
  'text-delta': 'firstText',
}

/**
 * Calls `onReply` once: with the first valid candidate as soon as it is whole, or with the reason that there is none.
 * Then reads on to the end, where the usage is. Never rejects.
 */
export async function generate(generation: Generation, onReply: (reply: SuggestReply) => void): Promise<Measurement> {
  const { validate, provider, signal, elapsed } = generation
  const times: Metric['times'] = { preparation: elapsed(), total: 0 }
  let usage: Metric['usage']
  let code: string | undefined
  let answer = ''

  function offerCandidate(): void {
    if (times.suggestion !== undefined) return
    const text = candidatesIn(answer).map(validate).find(Boolean)
    if (text === undefined) return
    times.suggestion = elapsed()
    onReply({ kind: 'suggestion', suggestion: { text, provider } })
  }

  async function consume(): Promise<void> {
    const chunks = await generation.start()
    times.preparation = elapsed()
    for await (const chunk of chunks) {
      if (signal.aborted) return
      times.firstChunk ??= elapsed()
      const first = FIRST_TIMES[chunk.type]
      if (first) times[first] ??= elapsed()
      if (chunk.type === 'usage') usage = chunk.usage
      if (chunk.type === 'finish' && 'failure' in chunk.reason) code = chunk.reason.failure.code
      const text = newText(chunk, answer)
      answer += text
      if (text.includes('}') && ENDS_CANDIDATE.test(answer.slice(-text.length - 8))) offerCandidate()
    }
    if (!signal.aborted) offerCandidate()
  }

  try {
    // An adapter that ignores the signal must not hold up the reply.
    await Promise.race([consume(), new Promise((resolve) => signal.addEventListener('abort', resolve))])
  } catch (error) {
    code = String((error as { code?: unknown } | undefined)?.code ?? 'UNKNOWN')
  }
  times.total = elapsed()
  if (times.suggestion !== undefined) return { result: 'suggestion', times, usage }

  if (signal.aborted) code = undefined
  const reason: NoSuggestionReason = signal.aborted ? signal.reason : code ? 'model-failed' : 'invalid-answer'
  onReply({ kind: 'none', reason, code })
  return { result: reason, code, times, usage }
}

/** An adapter may deliver a block whole, with no deltas before it. */
function newText(chunk: AdapterChunk, answer: string): string {
  if (chunk.type === 'text-delta') return chunk.text
  return chunk.type === 'block-end' && chunk.block.type === 'text' && answer === '' ? chunk.block.text : ''
}
