import type { Attempt, ContentBlock, Message, MessageEntry, RequestHeader } from '../log/index.ts'
import { surfaceBefore } from '../log/surface.ts'

export interface Tool {
  name: string
  description?: string
  parameters?: { properties?: Record<string, unknown>; required?: unknown }
  deferLoading?: boolean
}

/** A request as dsh hands it to an adapter, with the system prompt in one place for every log format. */
export interface NeutralRequest {
  config: Partial<RequestHeader['config']>
  system: string
  tools: Tool[]
  messages: Message[]
}

/** The tools in a request header. dsh's own test snapshots hold bare names, or one placeholder, in place of schemas. */
export function toolsOf(header: RequestHeader | undefined): Tool[] {
  if (!Array.isArray(header?.tools)) return []
  return header.tools.map((tool) => (typeof tool?.name === 'string' ? tool : { name: String(tool) }))
}

export const hasSections = ({ role, source }: Message): boolean => role === 'system' && source.sections !== undefined

/**
 * The text of a system message. A dsh after 0.2.2 logs one trimmed block for each section, and its adapter joins them
 * with a blank line. We know that from dsh's source only, and have not run such a release.
 */
export function systemText(message: Message): string {
  const texts = message.content.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : []))
  return texts.join(hasSections(message) ? '\n\n' : '')
}

function withImagesOffloaded({ message, offloadedImages }: MessageEntry): Message {
  if (!offloadedImages) return message
  let position = 0
  const mark = (block: ContentBlock): ContentBlock => {
    if (block.type === 'tool-result') return { ...block, content: (block.content as ContentBlock[]).map(mark) }
    return block.type === 'image' && offloadedImages.includes(position++) ? { ...block, offloaded: true } : block
  }
  return { ...message, content: message.content.map(mark) }
}

const isSent = ({ role, content }: Message): boolean => content.length > 0 || role === 'user' || role === 'tool'

export function neutralRequest(attempt: Attempt): NeutralRequest {
  const { header } = attempt
  const messages = surfaceBefore(attempt).map(withImagesOffloaded).filter(isSent)
  const system = header?.system ?? (messages[0]?.role === 'system' ? systemText(messages.shift()!) : '')
  return { config: header?.config ?? {}, system, tools: toolsOf(header), messages }
}
