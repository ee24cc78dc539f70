import assert from 'node:assert/strict'
import { zstdDecompressSync } from 'node:zlib'
import { test } from 'uvu'
import { mendLog } from '../../src/harness/early-logs.ts'
import { zstdFrames } from '../core/log/containers.ts'

const REFUSED = { kind: 'plugin:dsh-promptlab' }
const ACCEPTED = { kind: 'plugin', plugin: 'dsh-promptlab' }
const message = (text, source) => ({ type: 'user/message', data: { content: [{ type: 'text', text }], source } })

function logOf(agentPreset, source) {
  const quoted = message(`狐 ${JSON.stringify({ source: REFUSED })}`, { kind: 'user' })
  const rows = [{ type: 'session', version: 0, agentPreset }, { type: 'turn/start' }, quoted, message('Skills', source)]
  return [...rows, { type: 'turn/end' }].map((row) => `${JSON.stringify(row)}\n`).join('')
}

test('only the source changes, and not the same words in a prompt', () => {
  assert.equal(mendLog(Buffer.from(logOf('chatmode', REFUSED)), 'chatmode').toString(), logOf('chatmode', ACCEPTED))
  const mended = mendLog(Buffer.concat(zstdFrames(logOf('chatmode', REFUSED), 1)), 'chatmode')
  assert.equal(zstdDecompressSync(mended).toString(), logOf('chatmode', ACCEPTED))
})

test('a torn end is kept byte for byte', () => {
  const frames = zstdFrames(logOf('chatmode', REFUSED), 1)
  const torn = frames.pop().subarray(0, -6)
  assert.deepEqual(mendLog(Buffer.concat([...frames, torn]), 'chatmode').subarray(-torn.length), torn)
})

test('a log that is right already, or of another mode, is left alone', () => {
  for (const text of [logOf('chatmode', ACCEPTED), logOf('standard', REFUSED)]) {
    assert.equal(mendLog(Buffer.concat(zstdFrames(text, 1)), 'chatmode'), undefined)
  }
})

test.run()
