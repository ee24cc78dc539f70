import { rejects } from 'node:assert/strict'
import { zstdCompressSync } from 'node:zlib'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { unpackZstd } from '../../../src/cli/native-zstd.ts'
import { parseLog, readLog } from '../../../src/core/log/index.ts'
import { loadPortableUnpacker } from '../../../src/core/log/portable-zstd.ts'
import { makeLog } from '../../rig/make-log.ts'
import { blob, ENDLESS_FRAME, misstatedZip, zip, zstdFrame, zstdFrames } from './containers.ts'
import { summarize } from './summary.ts'

const unpackPortably = await loadPortableUnpacker()
const text = makeLog({ deltas: 2000, format: 0, shape: 'cjk' })
const lines = text.split(/(?<=\n)/)
const expected = summarize(parseLog(text))
const read = (file, onProgress) => readLog(file, unpackPortably, onProgress)
const refuses = (file, code, message) => rejects(read(file), { name: 'LogError', code, message })

const sameLog = {
  'a byte order mark': blob('\uFEFF', text),
  CRLF: blob(text.replaceAll('\n', '\r\n')),
  'blank lines': blob('\n \n', text.replaceAll('\n', '\n\n')),
  'a byte order mark after a blank line': blob('\r\n\uFEFF', text),
  'no last newline': blob(text.trimEnd()),
  "dsh's many zstd frames": blob(zstdFrames(text)),
  'one zstd frame': blob(zstdCompressSync(text)),
  'a skippable zstd frame': blob(Uint8Array.of(0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7), zstdFrames(text, 50)),
  'a zip': blob(zip({ 'media/a.png': 'png', 'session.jsonl': text })),
  'a zip without compression': blob(zip({ 'session.jsonl': text }, { level: 0 })),
  'a zip of the unpacked folder': blob(zip({ 'dsh-session-1/session.v4.jsonl': text })),
}
for (const [name, file] of Object.entries(sameLog)) {
  test(`${name} changes nothing`, async () => {
    const log = await read(file)
    assert.equal(summarize(log), expected)
    assert.is(log.tornAtLine, undefined)
  })
}

test('frames that outgrow the small window, or one block, are read whole', async () => {
  const big = makeLog({ messages: 8, hugeToolResult: 700_000 })
  const repetitive = makeLog({ messages: 8, hugeToolResult: 90_000 })
  for (const source of [big, repetitive]) {
    assert.equal((await read(blob(zstdFrames(source, 1)))).entries, parseLog(source).entries)
  }
})

test('a zip brings its subagents, and names the one that is damaged', async () => {
  const child = makeLog({ deltas: 10, id: 'child' })
  const log = await read(blob(zip({ 'subagents/child/session.jsonl': child, 'session.jsonl': text })))
  assert.equal([log.header.id, log.subagents.map((each) => each.header.id)], ['session-seed-1', ['child']])
  await refuses(blob(zip({ 'session.jsonl': text, 'subagents/x/session.jsonl': 'x' })), 'not-a-log', /^subagents\/x\//)
})

test('a torn tail is read up to the tear', async () => {
  const log = await read(blob(lines.slice(0, 20), lines[20].slice(0, 30)))
  assert.is(log.tornAtLine, 21)
  assert.equal(summarize(log), summarize(parseLog(lines.slice(0, 20).join(''))))
  assert.is(log.attempts[0].outcome, 'interrupted')
})

test('a zstd log cut at any byte of its last frame keeps the frames before it', async () => {
  const frames = zstdFrames(lines.slice(0, 22).join(''))
  const last = frames.pop()
  const before = (await read(blob(frames))).nextSeq
  for (let length = 1; length < last.length; length++) {
    const log = await read(blob(frames, last.subarray(0, length)))
    assert.ok(log.tornAtLine >= 20 && log.nextSeq >= before, `cut at ${length}`)
  }
})

test('damage in the middle names its line', async () => {
  await refuses(blob(lines.with(9, '{"type":\n')), 'damaged', /line 10: it is not a JSON event/)
  await refuses(blob(lines.toSpliced(3, 1)), 'damaged', /line 4: event 3 stands where event 2 should/)
  await refuses(blob(lines.slice(0, 5), Uint8Array.of(0xe9, 10), lines.slice(5)), 'damaged', /line 6: it is not UTF-8/)
  await refuses(
    blob(lines[0], '\n'.repeat(30_000), Uint8Array.of(0xe9, 10), lines[1]),
    'damaged',
    /line 30002: it is not UTF-8/,
  )
  await refuses(blob(text.replace(/"texts":\["[^"\\]*"/, '"texts":[7')), 'damaged', /line \d+: a delta is not text/)
})

test('a zstd frame that fails its checksum is damage', async () => {
  const frames = zstdFrames(text)
  frames[4][frames[4].length - 1] ^= 1
  await refuses(blob(frames), 'damaged', /line \d+: the zstd frame at byte \d+ .*wrong checksum/)
  await rejects(readLog(blob(frames), unpackZstd), {
    code: 'damaged',
    message: /line \d+: the zstd frame .*checksum/,
  })
})

test('a zip whose content is not what its directory states is damage', async () => {
  const broken = /^session\.jsonl: .* line \d+: its packed data is broken or fails its checksum\.$/
  await refuses(blob(misstatedZip(text, 'checksum', (sum) => sum ^ 1)), 'damaged', broken)
  await refuses(blob(misstatedZip(text, 'packedSize', (size) => size - 500)), 'damaged', broken)
  await refuses(blob(misstatedZip(text, 'size', () => 100)), 'damaged', /more than its stated size/)
  const stored = Buffer.from(zip({ 'session.jsonl': text }, { level: 0 }))
  stored[stored.indexOf('seed')] ^= 1
  await refuses(blob(stored), 'damaged', broken)
})

test("Node's decoder refuses a frame that fzstd never finishes, whole or torn", async () => {
  for (const frame of [ENDLESS_FRAME, ENDLESS_FRAME.subarray(0, -2)]) {
    await rejects(readLog(blob(zstdFrame(lines[0]), frame), unpackZstd), {
      code: 'damaged',
      message: /line 2: the zstd/,
    })
  }
})

test('both decoders read the whole blocks of a long torn frame', async () => {
  const file = blob(zstdFrame(makeLog({ deltas: 40_000, format: 0 })).subarray(0, -100))
  const [portable, native] = [await read(file), await readLog(file, unpackZstd)]
  assert.ok(portable.deltas.length > 20_000)
  assert.equal([native.tornAtLine, summarize(native)], [portable.tornAtLine, summarize(portable)])
})

test('what is no log says why', async () => {
  await refuses(blob(), 'empty', /empty/)
  await refuses(blob('\n\n'), 'empty', /empty/)
  await refuses(blob('hello\n'), 'not-a-log', /line 1: it is not a JSON event/)
  await refuses(blob(lines.slice(1)), 'not-a-log', /line 1: it is not a session header/)
  await refuses(blob(text.replace('"version":0', '"version":5')), 'version', /Line 1 names log format 5/)
  await refuses(blob(Buffer.from(`\uFEFF${text}`, 'utf16le')), 'encoding', /UTF-16/)
  await refuses(blob(Buffer.from(text, 'utf16le').swap16()), 'encoding', /UTF-16/)
  await refuses(blob(zip({ 'a.txt': 'a' })), 'not-a-log', /no session\.jsonl/)
  await refuses(blob(zip({ 'session.jsonl': text }).subarray(0, 900)), 'damaged', /zip/)
})

test('what is over a limit is refused before it is unpacked', async () => {
  const mebibyte = zstdFrame(Buffer.alloc(2 ** 20, 'x'))
  await refuses({ size: 2 ** 30 + 1 }, 'too-large', /1 GiB/)
  await refuses(blob(zstdFrame(lines[0]), Array(1300).fill(mebibyte)), 'too-large', /1 GiB/)
  await refuses(blob(zstdFrame(lines[0]), Array(65).fill(mebibyte)), 'too-large', /Line 2 is over the limit of 64 MiB/)
  await refuses(blob(misstatedZip(text, 'size', () => 2 ** 31)), 'too-large', /1 GiB/)
})

test('frames that hide their size are measured before the log is kept', async () => {
  const padding = zstdFrame(`{"type":"x","data":{"pad":"${'ab'.repeat(60_000)}"}}\n`)
  const file = blob(zstdFrame(lines[0]), Array(9500).fill(padding))
  let furthest = 0
  const onProgress = (share) => void (furthest = share)
  await rejects(readLog(file, unpackZstd, onProgress), { code: 'too-large', message: /1 GiB/ })
  assert.ok(furthest < 0.2)
})

test('progress rises, and throwing from it stops the read', async () => {
  const long = makeLog({ deltas: 40_000 })
  for (const file of [blob(long), blob(zstdCompressSync(long))]) {
    const shares = []
    await read(file, (share) => void shares.push(share))
    assert.ok(shares.length > 3)
    assert.equal(
      shares,
      shares.toSorted((a, b) => a - b),
    )
    await rejects(
      read(file, () => Promise.reject(new Error('enough'))),
      { message: 'enough' },
    )
  }
})

test.run()
