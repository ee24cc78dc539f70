// An attempt's request in the form that a trial edits and sends.
import type { CompletionBody } from '../endpoint/body.ts'
import type { WireRequest } from '../endpoint/fetch-answer.ts'
import type { ContentBlock } from '../log/index.ts'
import { findParting } from '../request/difference.ts'
import { estimateTokens } from '../request/estimate.ts'
import { chatBody } from '../request/layouts/chat.ts'
import { messagesBody } from '../request/layouts/messages.ts'
import { readsUpdatesInHistory, withToolUpdates } from '../request/layouts/tool-updates.ts'
import type { NeutralRequest } from '../request/neutral.ts'
import { completionParts, type Part, partsOf, tokensOf, wholeText } from '../request/parts.ts'
import { type RebuiltRequest, usedLayout } from '../request/rebuild.ts'

export type ChatLayout = 'chat' | 'messages'

export interface EditableChat {
  kind: 'chat'
  /** With the tools and the announcements of tools that its model got. */
  neutral: NeutralRequest
  /** The protocol by which it goes over HTTP. */
  layout: ChatLayout
  updatesInHistory: boolean
  parts: Part[]
}

export interface EditableCompletion {
  kind: 'completion'
  body: CompletionBody
  parts: Part[]
}

/** Never changed in place. An edit names a place in `parts`, which are those that the preview shows. */
export type EditableRequest = EditableChat | EditableCompletion

/** One text that an edit may change. */
export interface EditableText {
  part: number
  /** Its place among the part's passages. */
  passage: number
  text: string
  /** A tool call's arguments: an edit must leave a JSON object. Any range of any other text can be cut. */
  isJson: boolean
}

const TEXT_TYPES = new Set(['text', 'reasoning', 'tool-call'])
/** The Messages protocol requires a limit. It is used only where the log has none. */
const FALLBACK_MAX_TOKENS = 32_000

export const withNeutral = (
  request: Omit<EditableChat, 'neutral' | 'parts'>,
  neutral: NeutralRequest,
): EditableChat => ({
  ...request,
  neutral,
  parts: partsOf(neutral),
})

export function editableCompletion(body: CompletionBody): EditableCompletion {
  return { kind: 'completion', body, parts: completionParts({ body, notes: [] }).parts }
}

/** `layout` defaults to the recorded one, and to `chat` for a provider whose protocol the log does not give. */
export function editableRequest(rebuilt: RebuiltRequest, layout?: ChatLayout): EditableRequest {
  const { completion, request, log, attempt } = rebuilt
  if (completion) return editableCompletion(completion.body)
  const recorded = usedLayout(rebuilt).layout === 'messages' ? 'messages' : 'chat'
  return withNeutral(
    { kind: 'chat', layout: layout ?? recorded, updatesInHistory: readsUpdatesInHistory(attempt) },
    withToolUpdates(request, log, attempt),
  )
}

/** The texts of one part that can be edited. Of a tool that is its description, and not its parameters. */
export function textsOfPart(request: EditableRequest, part: number): EditableText[] {
  const { section, label, passages } = request.parts[part]
  if (request.kind === 'chat' && section === 'tools') {
    const text = request.neutral.tools.find(({ name }) => name === label.name)?.description ?? ''
    return [{ part, passage: 0, text, isJson: false }]
  }
  return passages.flatMap(({ type, text }, passage) =>
    TEXT_TYPES.has(type) ? { part, passage, text, isJson: type === 'tool-call' } : [],
  )
}

/** Every text that can be edited, in the order in which the model reads them. */
export const editableTexts = (request: EditableRequest): EditableText[] =>
  request.parts.flatMap((_, part) => textsOfPart(request, part))

/** A log does not hold an image's bytes, so over HTTP a line of text stands in its place. */
function withoutImageBytes(block: ContentBlock): ContentBlock {
  if (block.type === 'image') return { ...block, offloaded: true }
  if (block.type !== 'tool-result') return block
  return { ...block, content: (block.content as ContentBlock[]).map(withoutImageBytes) }
}

export function wireRequest(request: EditableRequest): WireRequest {
  if (request.kind === 'completion') return { layout: 'completion', body: request.body }
  const { layout, updatesInHistory } = request
  const messages = request.neutral.messages.map((each) => ({ ...each, content: each.content.map(withoutImageBytes) }))
  const neutral = { ...request.neutral, messages }
  if (layout === 'chat') return { layout, body: chatBody(neutral) }
  const config = { ...neutral.config, maxTokens: neutral.config.maxTokens ?? FALLBACK_MAX_TOKENS }
  return { layout, body: messagesBody({ ...neutral, config }, updatesInHistory) }
}

/** The model that a request names, and for a chat its provider. */
export function routeOfRequest(request: EditableRequest): { provider?: string; model?: string } {
  const { provider, model } =
    request.kind === 'chat' ? request.neutral.config : { ...request.body, provider: undefined }
  return { provider, model }
}

/** An estimate of how many of `edited`'s first tokens a cache of `original` can serve. Another model has its own cache. */
export function sharedPrefixTokens(original: EditableRequest, edited: EditableRequest): number {
  const [before, after] = [original, edited].map(routeOfRequest)
  if (before.provider !== after.provider || before.model !== after.model) return 0
  const parting = findParting({ parts: original.parts, settings: {} }, { parts: edited.parts, settings: {} })
  if (!parting) return tokensOf(edited.parts)
  const sharedText = parting.after ? wholeText(parting.after).slice(0, parting.offset) : ''
  return Math.min(tokensOf(edited.parts), tokensOf(edited.parts.slice(0, parting.index)) + estimateTokens(sharedText))
}
