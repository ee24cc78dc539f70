// dsh's own chat route. Newer dsh speaks the Messages protocol; this one hands each call to the pinned release's
// chat-completions adapter, so that one fake endpoint and one set of assertions serve every generation.
import { importInstalled } from './installed.ts'

const pinned = await importInstalled('@deepseek-ai/dsh-llm-deepseek')

/** Format-4 messages as format 0 has them: one system text, and tool results under the user's role. */
function asFormat0({ messages, system, ...options }) {
  const systemTexts = messages
    .filter(({ role }) => role === 'system')
    .flatMap(({ content }) => content.map(({ text }) => text))
  const asResult = ({ toolCallId, content, isError, ...message }) => ({
    ...message,
    role: 'user',
    content: [{ type: 'tool-result', toolCallId, content, isError }],
  })
  return {
    ...options,
    system: [system, ...systemTexts].filter(Boolean).join('\n\n') || undefined,
    messages: messages
      .filter(({ role }) => role !== 'system')
      .map((message) => (message.role === 'tool' ? asResult(message) : message)),
  }
}

/** Mirrors llm/llm-deepseek/src/replay.ts: each reply says that it came by the Messages protocol. */
async function* withReplayState(chunks, model) {
  const blocks = []
  for await (const chunk of chunks) {
    if (chunk.type === 'block-start') blocks.push({ type: chunk.blockType })
    const replayState = { response: { kind: 'deepseek-messages', version: 1, model }, blocks }
    yield chunk.type === 'finish' && !chunk.reason.failure ? { ...chunk, replayState } : chunk
  }
}

export const inject = ['llm', 'credentials']

export function apply(ctx, config = {}) {
  const connection = pinned.resolveAdapterOptions({ baseURL: process.env.DEEPSEEK_BASE_URL, ...config })
  if (!/^http:\/\/(127\.0\.0\.1|localhost)[:/]/.test(connection.baseURL)) {
    throw new Error('A stand-in needs DEEPSEEK_BASE_URL to point at loopback')
  }
  const adapter = new pinned.DeepSeekAdapter({
    options: () => connection,
    resolveApiKey: async () => (await ctx.credentials.resolve('DEEPSEEK_API_KEY')).value,
    resolveUserId: () => 'stand-in',
    resolveAttachments: () => undefined,
  })
  const additions = {
    imageRequestPricing() {},
    routeCredential() {},
    prepareCall: async (provider, model) => ({
      model: await adapter.resolveModel(provider, model),
      stream: (options) => withReplayState(adapter.stream(asFormat0(options)), model),
    }),
  }
  ctx.llm.registerAdapter(['deepseek-official'], Object.assign(adapter, additions))
}
