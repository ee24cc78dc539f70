import { isFields, optionalText } from '../log/events.ts'
import type { Marker } from '../log/index.ts'

/** Bookkeeping, or events that a cue tells of already. Every other event becomes a note, known to us or not. */
const QUIET =
  /^(?:turn\/start|tool\/call|compaction\/(?:start|end)|hook\/invoked|command\/done|approval\/policy|(?:step|request|session|llm|permission|sandbox|agent-preset|subagent|model)\/.*|.*dispatch-start)$/

/** Blocks as plain text. An image or a file stands as its attachment id, which tells one from another. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return ''
  const texts = content.filter(isFields).map((block) => {
    if (typeof block.text === 'string') return block.text
    const id = isFields(block.attachment) ? optionalText(block.attachment.attachmentId) : undefined
    return `[${[optionalText(block.type), id].join(' ').trim()}]`
  })
  return texts.length === 1 ? texts[0] : texts.join('\n')
}

/** `name` is how a turn ended, `compaction`, or else the type of the event. */
export function noteOf({ type, data }: Marker): { name: string; text: string } | undefined {
  if (type === 'turn/end') {
    const { kind, error } = data.reason as { kind: string; error?: { message?: unknown } }
    return kind === 'completed' ? undefined : { name: kind, text: optionalText(error?.message) ?? '' }
  }
  if (type === 'compaction/summary') return { name: 'compaction', text: contentText(data.summary) }
  return QUIET.test(type) ? undefined : { name: type, text: optionalText(data.name) ?? '' }
}
