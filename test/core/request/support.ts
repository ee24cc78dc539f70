import { parseLog } from '../../../src/core/log/index.ts'
import { requestAnswer } from '../../../src/core/request/export.ts'
import { select } from '../../../src/core/request/select.ts'

export const KEY = ['sk', '0a1b2c3d4e5f60718293a4b5c6d7e8f9'].join('-')
export const CONFIG = { provider: 'deepseek-official', model: 'flash', reasoningEffort: 'high', maxTokens: 100 }

export const text = (value) => ({ type: 'text', text: value })
export const call = (id, input = '{}') => ({ type: 'tool-call', id, name: 'run', arguments: input })
export const tool = (name, description = name) => ({ name, description, parameters: { type: 'object' } })

const blocks = (content) => (typeof content === 'string' ? [text(content)] : content)
const message = (role, content, source, fields) => ({ role, content: blocks(content), source, ...fields })
const append = (type, data) => ({ type, data, surfaceOp: 'append' })

// Events of format 4. Each `reply` is one attempt.
export const header = (fields, reason = 'change') => ({
  type: 'request/header',
  data: { header: { config: CONFIG, ...fields }, reason },
})
export const inHistory = { type: 'request/context', data: { systemPromptUpdate: 'in-history' } }
export const user = (content, source = { kind: 'user' }) => append('user/message', message('user', content, source))
export const system = (content, source) =>
  append('system/message', { message: message('system', content, { kind: 'system-prompt', ...source }) })
export const developer = (type, toolName) =>
  append('developer/message', { message: message('developer', [{ type, toolName }], { kind: 'tool-registry' }) })
export const result = (toolCallId, content, fields) =>
  append('tool/result', { message: message('tool', content, { kind: 'tool' }, { toolCallId, ...fields }) })
export const reply = (content = 'OK', source) =>
  append('assistant/message', { message: message('assistant', content, { kind: 'model', model: 'flash', ...source }) })
export const failed = (failure) => ({
  type: 'assistant/attempt',
  data: { stream: [{ type: 'chunk', chunk: { type: 'finish', reason: { kind: 'error', failure } } }] },
})
export const replacing = (startSeq, endSeq, event) => ({ ...event, surfaceOp: { op: 'replace', startSeq, endSeq } })

/** A log of one step, in which the first of `events` has the seq 2. */
export function logOf(...events) {
  const opening = [
    { type: 'session', version: 4, id: 'session-test' },
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: { turn: 1, step: 1 } },
  ]
  return parseLog([...opening, ...events].map((event) => `${JSON.stringify(event)}\n`).join(''))
}

export const selectIn = (log, choice = {}) => select(log, choice, undefined)

/** As it crosses HTTP, with each note as its code. */
export function answerOf(log, choice) {
  const answer = JSON.parse(JSON.stringify(requestAnswer(selectIn(log, choice), false)))
  return { ...answer, notes: answer.notes.map(({ code }) => code) }
}
