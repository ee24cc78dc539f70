// Writes a scripted session in any log format, as dsh would have.

export interface ScriptedBlock {
  type: 'text' | 'reasoning' | 'tool-call'
  parts: string[]
  /** Milliseconds between the parts; 10 each if left out. */
  gaps?: number[]
  id?: string
  name?: string
}

export type Writer = ReturnType<typeof createWriter>

const SYSTEM = 'You are a coding agent in a synthetic session. Work step by step and keep answers short.'
const ROUTE = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const APPEND = { surfaceOp: 'append' }
const BATCH_MS = 200
const START = 1_790_000_000_000

const textContent = (text) => [{ type: 'text', text }]

function createWriter(lines: string[], format: number, tools: unknown[]) {
  let [now, seq, turn, step, messageCount] = [START, 0, 0, 0, 0]
  let prompt

  function event(type, data, extra = {}, time = now) {
    lines.push(JSON.stringify({ type, seq, time, data, ...extra }))
    return seq++
  }
  const message = (role, content, source) => ({ id: `message-${++messageCount}`, role, content, source })

  /** Formats 0 and 1 pack within a write batch, and only runs of three or more. */
  function writeRows(index, { type, parts, id, name }, times) {
    const isCall = type === 'tool-call'
    for (let from = 0, to = 1; from < parts.length; from = to++) {
      while (to < parts.length && times[to] - times[from] < BATCH_MS) to++
      const batch = parts.slice(from, to)
      if (batch.length >= 3) {
        const dt = batch.slice(1).map((_, k) => times[from + k + 1] - times[from + k])
        const data = { turn, step, index, dt, id, name, [isCall ? 'args' : 'texts']: batch }
        lines.push(JSON.stringify({ type: `${type}-chunks`, seq0: seq, time0: times[from], data }))
        seq += batch.length
        continue
      }
      batch.forEach((part, k) => {
        const chunk = { type: `${type}-delta`, index, id, name, [isCall ? 'argumentsDelta' : 'text']: part }
        event('assistant/chunk', { turn, step, chunk }, {}, times[from + k])
      })
    }
  }

  function streamBlocks(blocks: ScriptedBlock[]) {
    const stream = []
    function chunk(value) {
      if (format >= 2) stream.push({ type: 'chunk', time: now, chunk: value })
      else event('assistant/chunk', { turn, step, chunk: value })
    }
    const content = blocks.map((block, index) => {
      const { type, id, name, parts, gaps = parts.slice(1).map(() => 10) } = block
      if (index > 0) now += 30
      chunk({ type: 'block-start', index, blockType: type })
      const times = parts.map((_, k) => (k === 0 ? now : (now += gaps[k - 1])))
      const payload = type === 'tool-call' ? { id, name, args: parts } : { texts: parts }
      if (format >= 2) stream.push({ type: `${type}-chunks`, time0: times[0], index, dt: gaps, ...payload })
      else writeRows(index, block, times)
      return type === 'tool-call' ? { type, id, name, arguments: parts.join('') } : { type, text: parts.join('') }
    })
    return { stream, content, chunk }
  }

  return {
    event,
    messageCount: () => messageCount,
    wait: (ms: number) => void (now += ms),

    startTurn(text: string) {
      prompt = message('user', textContent(text), { kind: 'user' })
      event('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [prompt] })
      event('turn/start', { turn: ++turn })
      event('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
      step = 0
    },

    startStep() {
      event('step/start', { turn, step: ++step })
      const isFirst = turn === 1 && step === 1
      if (isFirst && format >= 3) {
        const system = { id: 'system', role: 'system', content: textContent(SYSTEM), source: { kind: 'system-prompt' } }
        event('system/message', { turn, step, message: system }, APPEND)
      }
      if (step === 1) event('user/message', prompt, APPEND)
      if (!isFirst) return
      const header = { config: ROUTE, system: format >= 3 ? undefined : SYSTEM, tools }
      event('request/header', { header, reason: 'initial' })
      event('request/context', { ...ROUTE, contextWindow: 1_000_000 })
    },

    failedAttempt(blocks: ScriptedBlock[]) {
      const failure = { message: 'connection reset while streaming', code: 'TRANSPORT' }
      const { stream, chunk } = streamBlocks(blocks)
      chunk({ type: 'finish', reason: { kind: 'error', failure } })
      if (format >= 2) event('assistant/attempt', { turn, step, stream })
      const retry = { retryId: `retry-${seq}`, turn, step, retry: 1 }
      const policy = { mode: 'normal', policyKey: '["normal",2,["TRANSPORT"],500,10000,0]', maxRetries: 2 }
      event('llm/retry', { ...retry, ...policy, provider: ROUTE.provider, delayMs: 500, failure })
      now += 500
      event('llm/retry-started', retry)
    },

    reply(blocks: ScriptedBlock[], { cancelled = false } = {}) {
      const firstSeq = seq
      const { stream, content, chunk } = streamBlocks(blocks)
      const outputTokens = blocks.reduce((sum, block) => sum + block.parts.length, 0)
      const usage = cancelled ? undefined : { inputTokens: 120, outputTokens, cacheReadTokens: 64 * messageCount }
      if (!cancelled) {
        content.forEach((block, index) => chunk({ type: 'block-end', index, block }))
        chunk({ type: 'usage', usage })
        const calls = blocks.some((block) => block.type === 'tool-call')
        chunk({ type: 'finish', reason: { kind: calls ? 'tool-calls' : 'stop' } })
      }
      const response = { kind: 'deepseek-messages', version: 1, model: ROUTE.model }
      const replayState =
        format >= 4 && !cancelled ? { response, blocks: blocks.map(({ type }) => ({ type })) } : undefined
      const reply = message('assistant', content, { kind: 'model', ...ROUTE, replayState })
      const data = { turn, step, message: reply, usage, interrupted: cancelled || undefined }
      if (format >= 2) return event('assistant/message', { ...data, stream }, APPEND)
      const sourceEventSeqs = Array.from({ length: seq - firstSeq }, (_, k) => firstSeq + k)
      return event('assistant/message', data, { sourceEventSeqs, ...APPEND })
    },

    runTool({ id, name, parts }: ScriptedBlock, text: string, ms = 100, isError = false) {
      const callSeq = event('tool/call', { turn, step, callId: id, name, arguments: parts.join('') })
      now += ms
      const outcome = { toolCallId: id, content: textContent(text), isError }
      const source = { kind: 'tool', callId: id }
      const result =
        format >= 4
          ? { ...message('tool', [], source), ...outcome }
          : message('user', [{ type: 'tool-result', ...outcome }], source)
      return event('tool/result', { turn, step, message: result }, { sourceEventSeqs: [callSeq], ...APPEND })
    },

    endStep: () => event('step/end', { turn, step }),
    endTurn: (kind = 'completed') => event('turn/end', { turn, reason: { kind } }),
  }
}

export function writeLog(
  { format = 4, id = 'session-scripted', cwd = '/home/dev/project', tools = [], header = {} },
  script: (log: Writer) => void,
): string {
  const seeded = format >= 2 ? { isSeeded: false } : {}
  const first = {
    type: 'session',
    version: format,
    id,
    createdAt: START,
    cwd,
    ...seeded,
    delegationDepth: 0,
    ...header,
  }
  const lines = [JSON.stringify(first)]
  script(createWriter(lines, format, tools))
  return `${lines.join('\n')}\n`
}
