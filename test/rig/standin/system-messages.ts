// The system prompt lives in the log as `system/message` events, and no longer in the request header.
import { late } from './generation.ts'
import { createMessage, textBlocks } from './values.ts'

const systemEvents = (session) =>
  session.surface.nodes.map((seq) => session.eventAt(seq)).filter((event) => event.type === 'system/message')

/** Mirrors core/agent-loop/src/runtime-context.ts: a changed prompt replaces the first node whole. */
function wholePrompt(session, { sections }) {
  const text = sections.flatMap((section) => section.text || []).join('\n\n')
  const [head] = systemEvents(session)
  if (head && (head.data.message.content[0]?.text ?? '') === text) return undefined
  const message = createMessage('system', text ? textBlocks(text) : [], { kind: 'system-prompt' })
  if (!head) return { message, placement: { surfaceOp: 'append' } }
  const surfaceOp = { op: 'replace', startSeq: head.seq, endSeq: head.seq }
  return { message, placement: { surfaceOp, sourceEventSeqs: [head.seq] } }
}

/**
 * Mirrors core/system-prompt/src/admission.ts and guide v0.2.2-rc.5/system-prompt-integrations: a later message holds
 * only the sections that changed, trimmed, one block each, with a notice before a replacement.
 */
function sectionUpdates(session, { sections, complete }) {
  const logged = systemEvents(session).map((event) => event.data.message)
  const committed = new Map(
    logged.flatMap(({ source, content }) => source.sections.map((one) => [one.name, content[one.contentIndex].text])),
  )
  const changed = sections.filter(
    ({ name, text }) => (committed.get(name) ?? (complete ? undefined : '')) !== text.trim(),
  )
  if (logged.length > 0 && changed.length === 0) return undefined
  const texts = complete && logged.length > 0 ? ['The prompt below replaces all earlier sections.'] : []
  const records = changed.map(({ name, order, text }) => ({
    name,
    order,
    state: 'active',
    ...(!complete && committed.has(name) && { noticeIndex: [texts.push(`This replaces ${name}.`) - 1] }),
    contentIndex: texts.push(text.trim()) - 1,
  }))
  const source = { kind: 'system-prompt', sections: records, ...(complete && { reset: true, complete }) }
  return { message: createMessage('system', textBlocks(...texts), source), placement: { surfaceOp: 'append' } }
}

export function logSystemPrompt(session, position, assembly) {
  const update = (late ? sectionUpdates : wholePrompt)(session, assembly)
  if (update) session.append('system/message', { ...position, message: update.message }, update.placement)
}
