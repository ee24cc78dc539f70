// Edits a conversation, and keeps it one that the chat and Messages protocols accept.
import { type ContentBlock, type Message, toolResultOf } from '../log/index.ts'

/** New texts by passage, or null to drop the whole. */
export type PartChange = ReadonlyMap<number, string> | null

/** Stands in for a dropped user message where the model would otherwise speak first, twice in a row, or last. */
export const STAND_IN_TEXT = '(no message)'

const isBlank = (text: string): boolean => text.trim() === ''
const isCall = ({ type }: ContentBlock): boolean => type === 'tool-call'

/** Undefined where nothing is left: the Messages protocol refuses a blank text block. */
function editedBlock(block: ContentBlock, text: string | undefined): ContentBlock | undefined {
  if (text === undefined) return block
  if (isCall(block)) return { ...block, arguments: text }
  return isBlank(text) ? undefined : { ...block, text }
}

function editedBlocks(blocks: ContentBlock[], texts: ReadonlyMap<number, string>): ContentBlock[] {
  const shown = blocks.length > 0 ? blocks : [{ type: 'text', text: '' }]
  return shown.flatMap((block, passage) => editedBlock(block, texts.get(passage)) ?? [])
}

/** A result stays even when its text is gone, since its call needs it. */
function editedInput(message: Message, texts: ReadonlyMap<number, string>): Message | undefined {
  const result = toolResultOf(message)
  if (result) {
    const content = editedBlocks(result.content, texts)
    if (message.role === 'tool') return { ...message, content }
    return {
      ...message,
      content: message.content.map((block) => (block.type === 'tool-result' ? { ...block, content } : block)),
    }
  }
  // A system message is shown as one text, however many blocks it has.
  const content = editedBlocks(message.role === 'system' ? [] : message.content, texts)
  return content.length > 0 ? { ...message, content } : undefined
}

/** An adapter's record has an entry for each block, and its signatures hold only for the reasoning as it was written. */
function sourceAfter({ source, content }: Message, kept: (ContentBlock | undefined)[]): Message['source'] {
  const { replayState, ...withoutRecord } = source
  const isReworded = kept.some((block, at) => block?.type === 'reasoning' && block !== content[at])
  if (isReworded || replayState?.blocks?.length !== content.length) return withoutRecord
  return { ...source, replayState: { ...replayState, blocks: replayState.blocks.filter((_, at) => kept[at]) } }
}

function editedReply(message: Message, texts: PartChange | undefined, lostCalls: Set<unknown>): Message | undefined {
  if (texts === null) return undefined
  if (!texts && lostCalls.size === 0) return message
  const kept = message.content.map((block, passage) =>
    isCall(block) && lostCalls.has(block.id) ? undefined : editedBlock(block, texts?.get(passage)),
  )
  const content = kept.filter((block) => block !== undefined)
  if (content.every(({ type }) => type === 'reasoning')) return undefined
  return { ...message, content, source: sourceAfter(message, kept) }
}

/** For each message, the place of the latest reply up to it. Call ids can repeat in a session, but not in one reply. */
function latestReplies(messages: Message[]): number[] {
  let latest = -1
  return messages.map(({ role }, at) => (latest = role === 'assistant' ? at : latest))
}

/** Each message as edited, or undefined if it is gone. A tool call and its result go together. */
function editedOrGone(messages: Message[], changes: ReadonlyMap<number, PartChange>): (Message | undefined)[] {
  const replies = latestReplies(messages)
  const dropped = [...changes.keys()].filter((at) => changes.get(at) === null)
  const droppedAfter = Map.groupBy(dropped, (at) => replies[at])
  return messages.map((message, at) => {
    const change = changes.get(at)
    if (message.role === 'assistant') {
      const lostCalls = (droppedAfter.get(at) ?? []).flatMap((each) => toolResultOf(messages[each])?.callId ?? [])
      return editedReply(message, change, new Set(lostCalls))
    }
    if (change === null || (changes.get(replies[at]) === null && toolResultOf(message))) return undefined
    return change ? editedInput(message, change) : message
  })
}

function standIn(number: number): Message {
  const content = [{ type: 'text', text: STAND_IN_TEXT }]
  return { id: `promptlab-stand-in-${number}`, role: 'user', content, source: { kind: 'user' } }
}

/** `changes` are by the place of a message. Messages that did not change are the same objects. */
export function editMessages(messages: Message[], changes: ReadonlyMap<number, PartChange>): Message[] {
  const kept: Message[] = []
  let hasInput = false
  let hasGap = false
  function endInput(): void {
    if (hasGap && !hasInput) kept.push(standIn(kept.length))
    hasInput = hasGap = false
  }
  for (const message of editedOrGone(messages, changes)) {
    if (message?.role === 'assistant') endInput()
    hasInput ||= message?.role === 'user' || message?.role === 'tool'
    hasGap ||= !message
    if (message) kept.push(message)
  }
  endInput()
  return kept
}
