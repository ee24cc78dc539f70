// The body of POST /chat/completions, as dsh 0.1.0 writes it.
import { type ContentBlock, type Message, textOf, toolResultOf } from '../../log/index.ts'
import { type NeutralRequest, systemText } from '../neutral.ts'
import { inputText, isSentImage, mediaTypeOf, missingBytes } from './attachments.ts'

function imagePart(block: ContentBlock): object {
  return { type: 'image_url', image_url: { url: `data:${mediaTypeOf(block)};base64,${missingBytes(block)}` } }
}

const plainText = (blocks: ContentBlock[]): string =>
  blocks.reduce((text, block) => (isSentImage(block) ? text : text + inputText(block)), '')

function userContent(blocks: ContentBlock[]): string | object[] {
  if (!blocks.some(isSentImage)) return plainText(blocks)
  return blocks.flatMap((block) => {
    if (isSentImage(block)) return imagePart(block)
    const text = inputText(block)
    return text ? { type: 'text', text } : []
  })
}

function reply({ content }: Message): object {
  const reasoning = content.reduce((text, block) => (block.type === 'reasoning' ? text + block.text : text), '')
  const calls = content
    .filter(({ type }) => type === 'tool-call')
    .map(({ id, name, arguments: text }) => ({ id, type: 'function', function: { name, arguments: text } }))
  return {
    role: 'assistant',
    content: textOf(content),
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  }
}

function conversation({ system, messages }: NeutralRequest): object[] {
  const wire: object[] = system ? [{ role: 'system', content: system }] : []
  /** A tool message holds only text, so the images of a run of results follow it in one user message. */
  const resultImages: object[] = []
  function endResults(): void {
    if (resultImages.length === 0) return
    const heading = { type: 'text', text: 'Attached image(s) from tool result:' }
    wire.push({ role: 'user', content: [heading, ...resultImages.splice(0)] })
  }

  for (const message of messages) {
    const result = toolResultOf(message)
    if (result) {
      const images = result.content.filter(isSentImage).map(imagePart)
      const content = plainText(result.content) || (images.length > 0 ? '(see attached image)' : '(no output)')
      wire.push({ role: 'tool', tool_call_id: result.callId, content })
      resultImages.push(...images)
      continue
    }
    endResults()
    if (message.role === 'assistant') wire.push(reply(message))
    else if (message.role === 'system') wire.push({ role: 'system', content: systemText(message) })
    else if (message.role === 'user') wire.push({ role: 'user', content: userContent(message.content) })
  }
  endResults()
  return wire
}

export function chatBody(request: NeutralRequest): object {
  const { model, reasoningEffort, temperature, maxTokens, stop } = request.config
  const isOff = reasoningEffort === 'off'
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
  return {
    model,
    messages: conversation(request),
    stream: true,
    stream_options: { include_usage: true },
    thinking: reasoningEffort && { type: isOff ? 'disabled' : 'enabled' },
    reasoning_effort: isOff ? undefined : reasoningEffort,
    tools: tools.length > 0 ? tools : undefined,
    temperature,
    max_tokens: maxTokens,
    stop,
  }
}
