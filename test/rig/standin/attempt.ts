// Mirrors core/agent-loop/src/assistant-stream.ts and llm/llm/src/assistant-stream.ts: chunks go out live on
// `agent/assistant-stream` and reach the log only when the attempt settles.
import { BlockAssembler } from './installed.ts'
import { createMessage, losslessJson } from './values.ts'

const RUN_TYPES = {
  'text-delta': 'text-chunks',
  'reasoning-delta': 'reasoning-chunks',
  'tool-call-delta': 'tool-call-chunks',
}

/** Packs neighbouring deltas of one block into runs. */
function packed(timedChunks) {
  const records = []
  let lastTime
  for (const { time, chunk } of timedChunks) {
    const { type: chunkType, text, argumentsDelta, index, id, name } = chunk
    const type = id === '' || name === '' ? undefined : RUN_TYPES[chunkType]
    const [list, member] = type === 'tool-call-chunks' ? ['args', argumentsDelta] : ['texts', text]
    const run = records.at(-1)
    if (!type) records.push({ type: 'chunk', time, chunk })
    else if (run?.type === type && run.index === index && run.id === id && run.name === name) {
      run.dt.push(time - lastTime)
      run[list].push(member)
    } else
      records.push({ type, time0: time, index, dt: [], ...(id && { id }), ...(name && { name }), [list]: [member] })
    lastTime = time
  }
  return records
}

/** Streams one model call into the session. Gives its finish reason and its blocks; throws when cancelled. */
export async function runAttempt(agent, position, request, chunks) {
  const { signal, provider, model } = request
  const attemptId = `${agent.id}:${++agent.attempts}`
  const publish = (frame) =>
    agent.emit('agent/assistant-stream', { frame: { ...frame, attemptId, revision: ++agent.streamRevision } })
  const assembler = new BlockAssembler()
  const received = []

  function settle(content, more) {
    const { usage, replayState } = assembler
    const data = { ...position, stream: packed(received) }
    const source = { kind: 'model', provider, model, ...(replayState && { replayState }) }
    const { type, seq } = content
      ? agent.session.append(
          'assistant/message',
          { ...data, message: createMessage('assistant', content, source), ...(usage && { usage }), ...more },
          { surfaceOp: 'append' },
        )
      : agent.session.append('assistant/attempt', data)
    publish({ type: 'end', index: received.length, outcome: { kind: 'committed', eventType: type, seq } })
  }

  publish({ type: 'start', ...position })
  try {
    for await (const chunk of chunks) {
      signal.throwIfAborted()
      const timed = losslessJson({ time: Date.now(), chunk }, 'a stream chunk')
      assembler.push(timed.chunk)
      publish({ type: 'chunk', index: received.push(timed) - 1, ...timed })
    }
    signal.throwIfAborted()
  } catch (error) {
    const kept = signal.aborted ? assembler.interruptedBlocks() : []
    settle(kept.length > 0 ? kept : undefined, { interrupted: true })
    throw error
  }
  const blocks = assembler.finish.failure ? undefined : assembler.blocks()
  settle(blocks)
  return { finish: assembler.finish, blocks }
}
