// Mirrors session/session-title-first-prompt-llm: the first prompt is titled on the session's own route, with no human message.
import { BlockAssembler } from './installed.ts'
import { createMessage, textBlocks } from './values.ts'

export const inject = ['llm']

export function apply(ctx) {
  ctx.on('session/event', async (session, { type, data }) => {
    if (type !== 'request/header' || data.reason !== 'initial') return
    const { provider, model } = data.header.config
    const prompt = session.deriveMessages().find(({ source }) => source.kind === 'user')
    const quoted = JSON.stringify(prompt.content.map(({ text }) => text).join(''))
    const assembler = new BlockAssembler()
    const chunks = ctx.llm.stream({
      provider,
      model,
      purpose: 'session-title',
      sessionId: session.id,
      maxTokens: 64,
      system: 'Create a concise title for this session.',
      messages: [createMessage('user', textBlocks(quoted), { kind: 'session-title' })],
    })
    for await (const chunk of chunks) assembler.push(chunk)
    const title = assembler.blocks().find((block) => block.type === 'text')?.text
    const source = { kind: title ? 'provider' : 'fallback' }
    session.append('session/title', { title: title || JSON.parse(quoted).slice(0, 40), messageSeqs: [], source })
  })
}
