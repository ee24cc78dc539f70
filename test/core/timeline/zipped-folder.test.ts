import { rejects } from 'node:assert/strict'
import { zipSync } from 'fflate'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { unpackZstd } from '../../../src/cli/native-zstd.ts'
import { readLog, textOf } from '../../../src/core/log/index.ts'
import { loadPortableUnpacker } from '../../../src/core/log/portable-zstd.ts'
import { makeLog } from '../../rig/make-log.ts'
import { zstdFrames } from '../log/containers.ts'
import { answered } from './one-turn.ts'

const unpackPortably = await loadPortableUnpacker()
const plain = (words, options?) => Buffer.from(answered(words, options))
const packed = (words, options?) => Buffer.concat(zstdFrames(answered(words, options)))
const answerOf = (log) => textOf(log.attempts[0].message.content)

async function read(files, options?) {
  const log = await readLog(zipSync(files, options), unpackZstd)
  return [log, ...log.subagents].map(answerOf)
}

test('a zip of a stored session’s folder is read, deflated or not, by both decoders', async () => {
  const text = makeLog({ deltas: 30_000 })
  const files = { 'id/': new Uint8Array(), 'id/session.v4.jsonl.zstd': Buffer.concat(zstdFrames(text)) }
  for (const [level, decoder] of [
    [0, unpackZstd],
    [6, unpackPortably],
  ])
    assert.is((await readLog(zipSync(files, { level }), decoder)).deltas.length, 30_000)
})

test('of a folder’s logs only the newest format counts', async () => {
  const files = {
    'id/session.jsonl.zstd': packed('old', { format: 0 }),
    'id/session.v4.jsonl.zstd': packed('new'),
    'id/session.v3.jsonl': plain('middle', { format: 3 }),
    '__MACOSX/id/._session.v4.jsonl.zstd': Uint8Array.of(0, 5, 22, 7),
  }
  assert.equal(await read(files), ['new'])
})

test('content decides how an entry is unpacked, and a log may have another name or separator', async () => {
  assert.equal(await read({ 'session.jsonl': packed('a') }), ['a'])
  assert.equal(await read({ 'session.jsonl.zstd': plain('a') }), ['a'])
  assert.equal(await read({ 'before.jsonl': plain('a'), '__MACOSX/._before.jsonl': Uint8Array.of(0) }), ['a'])
  assert.equal(await read({ 'id\\subagents\\x\\session.jsonl': plain('b'), 'id\\session.jsonl': plain('a') }), [
    'a',
    'b',
  ])
})

test('beside its subagents the session is found, and among other sessions none is guessed', async () => {
  const child = packed('child', { header: { origin: 'subagent' } })
  assert.equal(await read({ 'p/a/session.jsonl.zstd': child, 'p/b/session.jsonl.zstd': packed('parent') }), [
    'parent',
    'child',
  ])
  await rejects(read({ 'p/a/session.jsonl': plain('a'), 'p/b/session.jsonl': plain('b') }), /holds 2 separate sessions/)
})

test('a zstd entry that is torn or damaged says so', async () => {
  const bytes = packed('a')
  assert.ok((await readLog(zipSync({ 'session.jsonl.zstd': bytes.subarray(0, -6) }), unpackZstd)).tornAtLine)
  bytes[bytes.length - 1] ^= 1
  await rejects(read({ 'session.jsonl.zstd': bytes }), {
    code: 'damaged',
    message: /^session\.jsonl\.zstd: .*checksum/,
  })
})

test.run()
