// The body of POST /v1/messages, as dsh 0.2.1 writes it.
import { asRecord, isRecord, parseJson } from '../../json.ts'
import { type ContentBlock, type Message, toolResultOf } from '../../log/index.ts'
import { hasSections, type NeutralRequest, systemText } from '../neutral.ts'
import { inputText, isSentImage, mediaTypeOf, missingBytes } from './attachments.ts'

interface WireBlock {
  type: string
  [field: string]: unknown
}

interface WireMessage {
  role: string
  content: WireBlock[]
}

/**
 * Whether a reply came by the Messages API. dsh's adapter for it puts its name in each completed reply's `replayState`.
 */
export function cameByMessages(message: Message | undefined): boolean {
  const response = message?.source.replayState?.response
  return isRecord(response) && response.kind === 'deepseek-messages'
}

/**
 * The signatures of a reply's reasoning, by block position. dsh sends them back only to the model that made them, and
 * only if the stored list matches the reply's blocks.
 */
function signaturesOf(message: Message, model: string | undefined): unknown[] {
  if (!cameByMessages(message) || message.source.kind !== 'model' || message.source.model !== model) return []
  const { response, blocks } = message.source.replayState as { response: Record<string, unknown>; blocks?: unknown }
  if (response.version !== 1 || response.model !== model || !Array.isArray(blocks)) return []
  const fits = (block: unknown, at: number) =>
    isRecord(block) &&
    block.type === message.content[at].type &&
    (block.signature === undefined || (block.type === 'reasoning' && typeof block.signature === 'string'))
  return blocks.length === message.content.length && blocks.every(fits) ? blocks.map((block) => block.signature) : []
}

/** A tool call's arguments. dsh sends an empty object for those that are not a JSON object. */
const callInput = (text: string): object => asRecord(parseJson(text))

function replyBlocks(message: Message, model: string | undefined): WireBlock[] {
  const signatures = signaturesOf(message, model)
  return message.content.flatMap(({ type, text, id, name, arguments: input }, at): WireBlock | [] => {
    if (type === 'reasoning') return { type: 'thinking', thinking: text, signature: signatures[at] }
    if (type === 'tool-call') return { type: 'tool_use', id, name, input: callInput(input!) }
    return type === 'text' && text ? { type, text } : []
  })
}

function inputBlocks(block: ContentBlock): WireBlock[] {
  if (block.type === 'tool-addition') {
    return [{ type: 'tool_addition', tool: { type: 'tool_reference', name: block.toolName } }]
  }
  const text = inputText(block)
  const blocks: WireBlock[] = text ? [{ type: 'text', text }] : []
  if (!isSentImage(block)) return blocks
  const source = { type: 'base64', media_type: mediaTypeOf(block), data: missingBytes(block) }
  return [...blocks, { type: 'image', source }]
}

function userBlocks(message: Message): WireBlock[] {
  const result = toolResultOf(message)
  if (!result) return message.content.flatMap(inputBlocks)
  const { isError } = message.role === 'tool' ? message : message.content.find(({ type }) => type === 'tool-result')!
  const content = result.content.flatMap(inputBlocks)
  return [{ type: 'tool_result', tool_use_id: result.callId, content, is_error: isError }]
}

function conversation(request: NeutralRequest, updatesInHistory: boolean): { system: string; messages: WireMessage[] } {
  let { system } = request
  const messages: WireMessage[] = []
  /** System and tool updates that are yet to be placed. dsh logs one before the user's message, but sends it after. */
  const updates: WireMessage[] = []
  function append(role: string, content: WireBlock[]): void {
    const last = messages.at(-1)
    if (last?.role === role) last.content.push(...content)
    else if (content.length > 0) messages.push({ role, content })
  }

  for (const message of request.messages) {
    if (message.role === 'system') {
      const isUpdate = hasSections(message) || (updatesInHistory && messages.length > 0)
      if (isUpdate) updates.push({ role: 'system', content: [{ type: 'text', text: systemText(message) }] })
      else system = systemText(message)
    } else if (message.role === 'developer') {
      const content = message.content.flatMap(inputBlocks)
      if (content.length > 0) updates.push({ role: 'system', content })
    } else if (message.role === 'assistant') {
      const content = replyBlocks(message, request.config.model)
      if (content.length > 0) messages.push(...updates.splice(0))
      append('assistant', content)
    } else {
      append('user', userBlocks(message))
    }
  }
  const rank = ({ type }: WireBlock) => (type === 'tool_result' ? 0 : 1)
  for (const { content } of messages) content.sort((a, b) => rank(a) - rank(b))
  return { system, messages: [...messages, ...updates] }
}

/** Pass a `request` to which `withToolUpdates` has been applied. */
export function messagesBody(request: NeutralRequest, updatesInHistory: boolean): object {
  const { model, maxTokens, reasoningEffort: effort = 'high', temperature, stop } = request.config
  const { system, messages } = conversation(request, updatesInHistory)
  const tools = request.tools.map(({ name, description, parameters, deferLoading }) => ({
    name,
    description,
    input_schema: parameters,
    defer_loading: deferLoading || undefined,
  }))
  return {
    model,
    stream: true,
    messages,
    max_tokens: maxTokens,
    thinking: { type: effort === 'off' ? 'disabled' : 'enabled' },
    output_config: effort === 'off' ? undefined : { effort },
    system: system || undefined,
    temperature,
    stop_sequences: stop,
    // For a model that takes new tools in its history, dsh makes the list anew, and sends it even when it is empty.
    tools: tools.length > 0 || updatesInHistory ? tools : undefined,
  }
}
