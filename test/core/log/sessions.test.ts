// The orders of events that are hard to bring about in a running dsh. test/e2e/sessions.test.ts has the real one.
import { EventEmitter } from 'node:events'
import { setImmediate as settle } from 'node:timers/promises'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { createSessions } from '../../../src/harness/sessions.ts'
import { writeLog } from '../../rig/make-log-writer.ts'

function script(format) {
  const text = writeLog({ format, id: 's' }, (writer) => {
    for (const parts of [
      ['a', 'b'],
      ['c', 'd'],
    ]) {
      writer.startTurn('go')
      writer.startStep()
      writer.reply([{ type: 'text', parts }])
      writer.endStep()
      writer.endTurn()
    }
  })
  const [header, ...events] = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { header, events, secondTurn: events.findIndex((event) => event.type === 'turn/end') + 1 }
}

/** A dsh that holds the first turn of the script under any id but "unknown". */
function host(format) {
  const { header, events, secondTurn } = script(format)
  const bus = new EventEmitter()
  const state = { count: secondTurn, live: false, reads: 0, leases: 0 }
  const session = {
    id: 's',
    header,
    get seq() {
      return state.count
    },
    get events() {
      return format === 0 ? events.slice(0, state.count) : undefined
    },
  }
  async function readRaw(id) {
    state.reads++
    const content = [header, ...events.slice(0, state.count)].map((row) => `${JSON.stringify(row)}\n`).join('')
    return id === 'unknown' ? undefined : { content }
  }
  async function observeSession(id) {
    if (id === 'unknown') throw Object.assign(new Error('gone'), { code: 'SESSION_QUERY_SESSION_NOT_FOUND' })
    state.leases++
    return { header, events: events.slice(0, state.count), [Symbol.dispose]: () => state.leases-- }
  }
  const inspect = async () => ({ meta: header, events: events.slice(0, state.count) })
  const services = {
    sessions: { get: () => (state.live ? session : undefined) },
    ...(format === 0
      ? { sessionPersistence: { supportsRawArtifacts: true, readRaw, inspect } }
      : { sessionQuery: { observeSession } }),
  }
  return {
    state,
    sessions: createSessions({ get: (name) => services[name], on: (name, listener) => bus.on(name, listener) }),
    frame: (frame) => bus.emit('agent/assistant-stream', { agent: { session }, frame }),
    appendThrough(type) {
      state.live = true
      do bus.emit('session/event', session, events[state.count++])
      while (events[state.count - 1].type !== type)
    },
  }
}

const replies = (log) => log.blocks.map((block) => block.text)
const delta = (text) => ({ type: 'chunk', time: 5, chunk: { type: 'text-delta', index: 0, text } })

for (const format of [0, 4]) {
  test(`format ${format}: an unknown id gives undefined`, async () => {
    const { sessions } = host(format)
    assert.is(await sessions.read('unknown'), undefined)
    assert.is(await sessions.follow('unknown', () => {}), undefined)
  })

  test(`format ${format}: a cached log is extended, even if the session has been closed again`, async () => {
    const { sessions, state, appendThrough } = host(format)
    const log = await sessions.read('s')
    appendThrough('turn/end')
    state.live = false
    assert.equal(replies(log), ['ab'])
    assert.is(await sessions.read('s'), log)
    assert.equal(replies(log), ['ab', 'cd'])
    assert.is(state.leases, 0)
  })

  test(`format ${format}: a follower misses nothing when a resume adds events unannounced`, async () => {
    const { sessions, state, appendThrough } = host(format)
    const seen = []
    const { stop } = await sessions.follow('s', (log) => seen.push(replies(log)))
    state.count++
    appendThrough('assistant/message')
    await settle()
    assert.equal(seen.at(-1), ['ab', 'cd'])
    stop()
    const calls = seen.length
    appendThrough('turn/end')
    assert.is(seen.length, calls)
  })

  test(`format ${format}: the end of a turn is heard until undone`, () => {
    const { sessions, appendThrough } = host(format)
    const heard = []
    sessions.onTurnEnd((end) => heard.push(end))
    sessions.onTurnEnd(() => heard.push('undone'))()
    appendThrough('turn/end')
    assert.equal(heard, [{ sessionId: 's', turn: 2, reason: 'completed', subagent: false }])
  })
}

test('a follower who joins in mid-attempt gets its beginning, and no delta twice', async () => {
  const { sessions, frame, appendThrough } = host(4)
  appendThrough('user/message')
  frame({ type: 'start', turn: 2, step: 1 })
  frame(delta('c'))
  const { log } = await sessions.follow('s', () => {})
  assert.equal([replies(log), log.attempts[1].outcome], [['ab', 'c'], 'streaming'])
  frame(delta('d'))
  assert.equal(replies(log), ['ab', 'cd'])
  appendThrough('assistant/message')
  frame({ type: 'end' })
  assert.equal(
    [replies(log), log.deltas.length, log.attempts.map((each) => each.outcome)],
    [['ab', 'cd'], 4, ['completed', 'completed']],
  )
})

test('a stored session that stops in mid-turn is not taken for a running one', async () => {
  const { sessions, state } = host(0)
  state.count += 8
  const { turns, attempts } = await sessions.read('s')
  assert.equal([turns[1].end.kind, attempts[1].outcome], ['interrupted', 'interrupted'])
})

test('the cache holds four sessions, and a read without it adds none', async () => {
  const { sessions, state } = host(0)
  for (const id of ['a', 'b', 'c', 'd', 'a']) await sessions.read(id)
  await sessions.read('e', { cache: false })
  await sessions.read('b')
  assert.is(state.reads, 5)
  for (const id of ['e', 'c']) await sessions.read(id)
  assert.is(state.reads, 7)
})

test.run()
