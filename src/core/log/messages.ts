import { optionalText } from './events.ts'
import type { ContentBlock, Message } from './model.ts'

export interface ToolResult {
  callId: string
  content: ContentBlock[]
  isError: boolean
}

/** The tool result in a message, if any. dsh logs one as a `tool` message, or as a `tool-result` block in another. */
export function toolResultOf(message: Message): ToolResult | undefined {
  const holder = message.role === 'tool' ? message : message.content.find((block) => block.type === 'tool-result')
  if (!holder) return undefined
  return {
    callId: optionalText(holder.toolCallId) ?? '',
    content: holder.content as ContentBlock[],
    isError: holder.isError === true,
  }
}

/** The text blocks, joined with nothing between. */
export function textOf(content: readonly ContentBlock[]): string {
  let text = ''
  for (const block of content) if (block.type === 'text') text += block.text
  return text
}

/** A prompt, as against injected context or a tool result. In a subagent's session, the parent wrote it. */
export function isPrompt(message: Message): boolean {
  return message.role === 'user' && message.source.kind === 'user'
}
