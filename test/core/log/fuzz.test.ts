// FUZZ_RUNS=10000 FUZZ_SEED=7 makes a longer run.
import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { unpackZstd } from '../../../src/cli/native-zstd.ts'
import { LogError, parseLog, readLog, surfaceBefore } from '../../../src/core/log/index.ts'
import { loadPortableUnpacker } from '../../../src/core/log/portable-zstd.ts'
import { compareTapes } from '../../../src/core/timeline/compare.ts'
import { cutTape } from '../../../src/core/timeline/cut.ts'
import { applyPatch, patchFrom } from '../../../src/core/timeline/patch.ts'
import { record } from '../../../src/core/timeline/recorder.ts'
import { createTape } from '../../../src/core/timeline/tape.ts'
import { scriptedRun } from '../timeline/scripted-run.ts'
import { blob, zip, zstdFrames } from './containers.ts'
import { summarize } from './summary.ts'

const unpackPortably = await loadPortableUnpacker()
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 600) }
const texts = [0, 4].map((format) => scriptedRun({ format }))

/** Undefined if the file is refused. What is accepted must be safe for everything downstream. */
async function readOrRefuse(file, decoder = unpackZstd) {
  let log
  try {
    log = await readLog(file, decoder)
  } catch (error) {
    if (error instanceof LogError) return undefined
    throw error
  }
  log.attempts.forEach(surfaceBefore)
  const tape = record(log)
  const copy = createTape()
  applyPatch(copy, JSON.parse(JSON.stringify(patchFrom(cutTape(tape, { mask: false }), 0))))
  assert.not(compareTapes(tape, copy).verdict === 'different')
  assert.ok(copy.beats.times.every(Number.isFinite))
  return log
}

const edits = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 255 })), { minLength: 1, maxLength: 3 })
function mutate(bytes, changes) {
  const copy = Uint8Array.from(bytes)
  for (const [at, bits] of changes) copy[at % copy.length] ^= bits
  return copy
}

test('plain text with changed bytes is read or refused', async () => {
  const property = fc.property(fc.constantFrom(...texts), edits, async (text, changes) => {
    await readOrRefuse(blob(mutate(Buffer.from(text), changes)))
  })
  await fc.assert(property, settings)
})

test('a log with any value in any field is read or refused', async () => {
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(undefined, null, [], {}, '', -1, 0.5, 1e308, '__proto__', { toString: 1 }, [null]),
  )
  const property = fc.property(fc.constantFrom(...texts), fc.nat(), values, async (text, pick, value) => {
    const rows = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const fieldsOf = (holder) =>
      Object.keys(holder).flatMap((key) => [
        [holder, key],
        ...(typeof holder[key] === 'object' ? fieldsOf(holder[key]) : []),
      ])
    const fields = rows.flatMap(fieldsOf)
    const [holder, key] = fields[pick % fields.length]
    holder[key] = value
    await readOrRefuse(blob(rows.map((row) => `${JSON.stringify(row)}\n`)))
  })
  await fc.assert(property, settings)
})

const decoders = fc.constantFrom(unpackPortably, unpackZstd)
const containers = { zstd: Buffer.concat(zstdFrames(texts[0])), zip: zip({ 'session.jsonl': texts[0] }) }
for (const [name, bytes] of Object.entries(containers)) {
  const expected = summarize(parseLog(texts[0]))

  test(`${name} with changed bytes is never silently misread`, async () => {
    const property = fc.property(edits, decoders, async (changes, decoder) => {
      const log = await readOrRefuse(blob(mutate(bytes, changes)), decoder)
      if (log && !log.tornAtLine) assert.equal(summarize(log), expected)
    })
    await fc.assert(property, settings)
  })
}

test('zstd cut anywhere after its header gives a beginning of the log', async () => {
  const whole = parseLog(texts[0])
    .blocks.map((block) => block.text)
    .join('')
  const lengths = fc.integer({ min: zstdFrames(texts[0])[0].length, max: containers.zstd.length })
  const property = fc.property(lengths, decoders, async (length, decoder) => {
    const log = await readLog(blob(containers.zstd.subarray(0, length)), decoder)
    assert.ok(whole.startsWith(log.blocks.map((block) => block.text).join('')))
  })
  await fc.assert(property, settings)
})

test.run()
