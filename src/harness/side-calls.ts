// Model calls beside any session. dsh logs none of them, runs no tool for them, and does not retry them.
import { AnswerBuilder, type ModelAnswer } from '../core/endpoint/answer.ts'
import { CompletionError } from '../core/endpoint/failure.ts'
import type { CallOptions } from '../core/endpoint/fetch-answer.ts'
import { GEMINI_ROUTE, PLAYGROUND_ROUTE } from '../core/ids.ts'
import type { ContentBlock, Failure, Usage } from '../core/log/index.ts'
import type { NeutralRequest } from '../core/request/neutral.ts'
import { type Context, requireService } from './context.ts'

type Chunk =
  | { type: 'text-delta' | 'reasoning-delta'; text: string }
  | { type: 'tool-call-delta'; index: number; name?: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: ContentBlock }
  | { type: 'usage'; usage: Usage }
  | { type: 'finish'; reason: { kind: string; failure?: Failure } }

interface Llm {
  listProviders(): { id: string }[]
  listModels(provider: string): Promise<{ id: string }[]>
  resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: readonly { id: string }[] } }>
  stream(call: object): AsyncIterable<Chunk>
}

export interface ProviderModels {
  id: string
  /** Those that it lists. It may take others. */
  models: string[]
}

const llmOf = (ctx: Context): Llm => requireService<Llm>(ctx, 'llm')

/** Every provider that takes a conversation. One that cannot list its models has none listed. */
export function chatProviders(ctx: Context): Promise<ProviderModels[]> {
  const llm = llmOf(ctx)
  const providers = llm.listProviders().filter(({ id }) => id !== PLAYGROUND_ROUTE && id !== GEMINI_ROUTE)
  const modelsOf = async (provider: string) => (await llm.listModels(provider).catch(() => [])).map(({ id }) => id)
  return Promise.all(providers.map(async ({ id }) => ({ id, models: await modelsOf(id) })))
}

/** The reasoning efforts that a model takes. Rejects with dsh's reason for a model that it does not know. */
export async function effortsOf(ctx: Context, provider: string, model: string): Promise<string[]> {
  return (await llmOf(ctx).resolveModelInfo(provider, model)).reasoning?.efforts.map(({ id }) => id) ?? []
}

/** dsh 0.2.1 keeps a message that announces a tool only if the call's history of tools lists it. */
function callOf({ config, system, tools, messages }: NeutralRequest): object {
  const announcements = messages.filter(({ role }) => role === 'developer')
  const toolHistory = { tools, updates: announcements.map(({ id }) => ({ messageId: id, additions: [] })) }
  return { ...config, ...(system && { system }), ...(tools.length > 0 && { tools }), messages, toolHistory }
}

/** An adapter may deliver a block whole, with no deltas before it. */
function addChunk(builder: AnswerBuilder, chunk: Chunk): void {
  const { answer } = builder
  if (chunk.type === 'text-delta') answer.text += chunk.text
  else if (chunk.type === 'reasoning-delta') answer.reasoning += chunk.text
  else if (chunk.type === 'usage') answer.usage = chunk.usage
  else if (chunk.type === 'tool-call-delta') {
    const call = builder.call(chunk.index)
    call.name ||= chunk.name ?? ''
    call.arguments += chunk.argumentsDelta
  } else if (chunk.type === 'block-end') {
    const { type, text = '', name = '', arguments: input = '' } = chunk.block
    if (type === 'text' || type === 'reasoning') answer[type] ||= text
    if (type === 'tool-call') Object.assign(builder.call(chunk.index), { name, arguments: input })
  }
}

/** Sends a whole request through dsh's own provider. Anything less than a whole answer throws a `CompletionError`. */
export async function sendThroughDsh(
  ctx: Context,
  request: NeutralRequest,
  options: CallOptions,
): Promise<ModelAnswer> {
  const builder = new AnswerBuilder()
  for await (const chunk of llmOf(ctx).stream({ ...callOf(request), signal: options.signal })) {
    if (chunk.type === 'finish') {
      if (chunk.reason.failure) throw new CompletionError(chunk.reason.failure)
      return { ...builder.answer, ...(chunk.reason.kind === 'max-tokens' && { isCut: true }) }
    }
    addChunk(builder, chunk)
    options.onProgress?.(builder.answer)
  }
  throw new CompletionError({ code: 'STREAM_CLOSED', message: 'The answer ended early, so it is incomplete.' })
}
