import type { Recorded } from './types.ts'

/** In the Messages protocol neighbours of one role share a message, so each of its blocks counts as one. */
function saidIn({ role, content }): Recorded['said'] {
  if (!Array.isArray(content)) return content ? [{ role, text: content }] : []
  return content.flatMap((block) => {
    if (block.type === 'tool_result') return saidIn({ role: 'tool', content: block.content })
    return block.type === 'text' ? [{ role, text: block.text }] : []
  })
}

/** What a body of either chat protocol says, so that a test reads the same on every dsh. */
export function conversationOf(body: Recorded['body']): Pick<Recorded, 'system' | 'said' | 'toolNames'> {
  const said = Array.isArray(body?.messages) ? body.messages.flatMap(saidIn) : []
  const system = body?.system ?? (said[0]?.role === 'system' ? said.shift().text : '')
  return { system, said, toolNames: (body?.tools ?? []).map((tool) => tool.name ?? tool.function?.name) }
}
