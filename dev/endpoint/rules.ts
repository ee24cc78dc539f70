import * as v from 'valibot'
import type { Recorded, Reply } from './types.ts'

const MODELS = ['deepseek-flash', 'deepseek-v4-pro', 'deepseek-v4-flash', 'deepseek-v4-flash-vision-exp']

const integer = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max))

const shared = {
  model: v.string(),
  stream: v.nullish(v.boolean()),
  stream_options: v.nullish(v.strictObject({ include_usage: v.boolean() })),
  stop: v.nullish(v.union([v.string(), v.pipe(v.array(v.string()), v.minLength(1), v.maxLength(16))])),
  temperature: v.nullish(v.pipe(v.number(), v.minValue(0), v.maxValue(2))),
  top_p: v.nullish(v.pipe(v.number(), v.gtValue(0), v.maxValue(1))),
}

/** Strict, so that a field outside DeepSeek's schema fails a test instead of being ignored. */
const CompletionBody = v.strictObject({
  ...shared,
  prompt: v.string(),
  suffix: v.nullish(v.string()),
  echo: v.nullish(v.boolean()),
  max_tokens: v.nullish(integer(0, 4096)),
  logprobs: v.nullish(integer(0, 20)),
  frequency_penalty: v.nullish(v.number()),
  presence_penalty: v.nullish(v.number()),
})

const ChatBody = v.looseObject({
  ...shared,
  messages: v.pipe(v.array(v.looseObject({ role: v.picklist(['system', 'user', 'assistant', 'tool']) })), v.nonEmpty()),
  tools: v.nullish(v.pipe(v.array(v.looseObject({ type: v.literal('function') })), v.nonEmpty())),
})

const Blocks = v.pipe(v.array(v.looseObject({ type: v.string() })), v.nonEmpty())

const MessagesBody = v.looseObject({
  model: v.string(),
  max_tokens: integer(1, Infinity),
  system: v.optional(v.string()),
  messages: v.pipe(
    v.array(v.strictObject({ role: v.picklist(['system', 'user', 'assistant']), content: Blocks })),
    v.nonEmpty(),
  ),
  tools: v.optional(v.array(v.looseObject({ name: v.string(), input_schema: v.looseObject({}) }))),
})

const badRequest = (message: string): Reply => ({ status: 400, message })

/** The error that DeepSeek documents for this request, if any. Completions under `/v1` need no key, and any model goes. */
export function refusal({ kind, path, headers, body }: Recorded): Reply | undefined {
  const isMessages = path.endsWith('/messages')
  if (isMessages && !headers['x-api-key']) return { status: 401, message: 'Authentication Fails (no x-api-key)' }
  if (!path.startsWith('/v1/') && !/^Bearer \S/.test(headers.authorization ?? '')) {
    return { status: 401, message: 'Authentication Fails (no bearer key)' }
  }
  if (path === '/completions') return badRequest('The completions API is only available under the /beta base URL')

  const { issues } = v.safeParse(kind === 'completion' ? CompletionBody : isMessages ? MessagesBody : ChatBody, body)
  if (issues) return badRequest(`${v.getDotPath(issues[0]) ?? 'body'}: ${issues[0].message}`)
  if (body?.stream_options && !body.stream) return badRequest('stream_options needs stream to be true')
  if (body?.echo && (body.suffix != null || body.logprobs != null)) {
    return badRequest('echo cannot be used with suffix or logprobs')
  }
  if (path === '/beta/completions' && !MODELS.includes(body?.model ?? '')) {
    return badRequest(`The supported model names are deepseek-flash and deepseek-v4-pro, but you passed ${body?.model}`)
  }
  return undefined
}
