import type { Recorded, WireMessage } from './types.ts'

/** The texts of a message. The Messages protocol merges consecutive messages of one role, so each block is an entry. */
function saidIn({ role, content }: WireMessage): Recorded['said'] {
  if (!Array.isArray(content)) return content ? [{ role, text: content }] : []
  return content.flatMap((block) => {
    if (block.type === 'tool_result') return saidIn({ role: 'tool', content: block.content })
    return block.type === 'text' ? [{ role, text: block.text ?? '' }] : []
  })
}

/** What a body of either chat protocol says, so that a test reads the same on every dsh. */
export function conversationOf(body: Recorded['body']): Pick<Recorded, 'system' | 'said' | 'toolNames'> {
  const said = Array.isArray(body?.messages) ? body.messages.flatMap(saidIn) : []
  const system = body?.system ?? (said[0]?.role === 'system' ? said.splice(0, 1)[0].text : '')
  return { system, said, toolNames: (body?.tools ?? []).map((tool) => tool.name ?? tool.function?.name ?? '') }
}
