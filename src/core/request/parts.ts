// A request as one list of parts (the system prompt, each tool, each message), in the order in which the model reads
// them and a prefix cache matches them.
import type { ContentBlock, Message } from '../log/index.ts'
import { toolResultOf } from '../log/messages.ts'
import type { Completion } from './completion.ts'
import { estimateTokens } from './estimate.ts'
import { type NeutralRequest, systemText, type Tool } from './neutral.ts'

/** One content block of a part. A block that is not text, such as an image's reference, is given as JSON. */
export interface Passage {
  type: string
  text: string
  name?: string
  callId?: string
}

export interface Label {
  /** A message's role, with `tool` for a result. Otherwise `system`, `definition`, `prompt` or `suffix`. */
  role: string
  /** The tool that is defined, or that gave the result. */
  name?: string
  /** A tool's parameters, or who injected a message. */
  detail?: string
  callId?: string
  isError?: boolean
  /** An estimate of the part's size. */
  tokens: number
}

export interface Part {
  section: 'system' | 'tools' | 'messages' | 'prompt'
  label: Label
  /** Never empty. */
  passages: Passage[]
}

/** What a request asks of the model, whatever its layout. */
export interface Meaning {
  parts: Part[]
  settings: object
  /** Only the first part and some of the settings are known. */
  isPartial?: boolean
}

/** The tokens that a model's chat template adds around each message. */
const MESSAGE_OVERHEAD_TOKENS = 4
const PLAIN_SOURCES = new Set(['user', 'model', 'tool'])

/**
 * The part of each message and tool. Requests of one log share those, so each is read once and compares by identity.
 */
const known = new WeakMap<Message | Tool, Part>()

function remembered(key: Message | Tool, create: () => Part): Part {
  let part = known.get(key)
  if (!part) known.set(key, (part = create()))
  return part
}

function textPart(section: Part['section'], role: string, text: string): Part {
  return { section, label: { role, tokens: estimateTokens(text) }, passages: [{ type: 'text', text }] }
}

function toolPart(tool: Tool): Part {
  const { name, description, parameters } = tool
  const required = Array.isArray(parameters?.required) ? parameters.required : []
  const names = Object.keys(parameters?.properties ?? {}).map((key) => (required.includes(key) ? key : `${key}?`))
  const text = [description, JSON.stringify(parameters, null, 2)].filter(Boolean).join('\n\n')
  const tokens = estimateTokens(JSON.stringify(tool))
  return {
    section: 'tools',
    label: { role: 'definition', name, detail: names.join(', '), tokens },
    passages: [{ type: 'schema', text }],
  }
}

function passageOf(block: ContentBlock): Passage {
  const { type, ...fields } = block
  if (type === 'text' || type === 'reasoning') return { type, text: block.text! }
  if (type === 'tool-call') return { type, text: block.arguments!, name: block.name, callId: block.id }
  return { type, text: JSON.stringify(fields) }
}

function sourceOf({ source }: Message): string | undefined {
  if (PLAIN_SOURCES.has(source.kind)) return undefined
  const producer = String(source.plugin ?? source.kind)
  return typeof source.name === 'string' ? `${producer}: ${source.name}` : producer
}

function messagePart(message: Message, lastReply: Message | undefined): Part {
  const result = toolResultOf(message)
  const content =
    message.role === 'system' ? [{ type: 'text', text: systemText(message) }] : (result ?? message).content
  const passages = content.length > 0 ? content.map(passageOf) : [{ type: 'text', text: '' }]
  const tokens = passages.reduce((sum, { text }) => sum + estimateTokens(text), MESSAGE_OVERHEAD_TOKENS)
  if (!result)
    return { section: 'messages', label: { role: message.role, detail: sourceOf(message), tokens }, passages }
  const { callId, isError } = result
  const name = lastReply?.content.find((block) => block.id === callId)?.name
  return { section: 'messages', label: { role: 'tool', name, callId, isError, tokens }, passages }
}

export function partsOf({ system, tools, messages }: NeutralRequest): Part[] {
  const parts = system ? [textPart('system', 'system', system)] : []
  for (const tool of tools) if (!tool.deferLoading) parts.push(remembered(tool, () => toolPart(tool)))
  let lastReply: Message | undefined
  for (const message of messages) {
    parts.push(remembered(message, () => messagePart(message, lastReply)))
    if (message.role === 'assistant') lastReply = message
    if (message.role === 'developer') parts.push(...announcedTools(message, tools))
  }
  return parts
}

/** A deferred tool reaches the model where a message announces it. */
function announcedTools({ content }: Message, tools: Tool[]): Part[] {
  const isAnnounced = ({ name }: Tool) =>
    content.some((block) => block.type === 'tool-addition' && block.toolName === name)
  return tools.filter((tool) => tool.deferLoading && isAnnounced(tool)).map(toolPart)
}

/** A raw completion as parts, and the rest of what it sets. */
export function completionParts({ body, host, notes }: Completion): Meaning {
  const { prompt, suffix, stream: _stream, stream_options: _options, ...settings } = body
  const parts = [textPart('prompt', 'prompt', prompt)]
  if (suffix) parts.push(textPart('prompt', 'suffix', suffix))
  return { parts, settings: { host, ...settings }, isPartial: notes.includes('noRecord') }
}

/** Whether the model reads the same in both. Ids and sources do not count, as they differ between any two runs. */
export function isSamePart(a: Part, b: Part): boolean {
  if (a === b) return true
  if (!isSameKind(a, b) || a.label.isError !== b.label.isError || a.passages.length !== b.passages.length) return false
  return a.passages.every(({ type, name, text }, at) => {
    const other = b.passages[at]
    return type === other.type && name === other.name && text === other.text
  })
}

export const isSameKind = (a: Part, b: Part): boolean => a.label.role === b.label.role && a.label.name === b.label.name

export const wholeText = (part: Part): string => part.passages.map(({ text }) => text).join('\n')

export const tokensOf = (parts: Part[]): number => parts.reduce((sum, { label }) => sum + label.tokens, 0)

/** For each part that is a message, its place among the messages, from 1. */
export function numbered(parts: Part[]): (number | undefined)[] {
  let count = 0
  return parts.map(({ section }) => (section === 'messages' ? ++count : undefined))
}
