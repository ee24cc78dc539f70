// The Theater's core. The floor is splitting the same text into lines and keeping JSON.parse of each.
import { setTimeout as sleep } from 'node:timers/promises'
import { parseLog, readLog } from '../../src/core/log/index.ts'
import { Player } from '../../src/core/timeline/player.ts'
import { record } from '../../src/core/timeline/recorder.ts'
import { stageItems } from '../../src/core/timeline/rows.ts'
import { makeLog } from '../rig/make-log.ts'
import { bestOf, ms, report } from './measure.ts'
import { parseLines, SEED, SHAPES } from './sizes.ts'

const ROUNDS = 7
const utf8 = new TextDecoder()

function playable(log) {
  const player = new Player(record(log))
  player.seek(player.pace.duration)
  return player
}

async function usedBytes() {
  // Earlier results can linger on the stack, and a buffer is freed only some time after its collection.
  for (let round = 0; round < 3; round++) await sleep(10).then(() => globalThis.gc())
  return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers
}

async function keptBytes(make) {
  const holder = [make()]
  const withIt = await usedBytes()
  holder.length = 0
  return withIt - (await usedBytes())
}

async function seekMs(player) {
  const view = { tape: player.tape, include: () => true, unfolded: new Set() }
  const seeks = 2000
  const total = await bestOf(7, () => {
    for (let count = 0; count < seeks; count++) {
      player.seek(((count * 0.618) % 1) * player.pace.duration)
      stageItems({ ...view, shown: player.shown }, 50)
    }
  })
  return total / seeks
}

/** The best time of each action. They take turns, and a small log gets more runs. */
async function bestTimes(actions, runs) {
  const best = actions.map(() => Infinity)
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, action] of actions.entries()) best[at] = Math.min(best[at], await bestOf(runs, action))
  }
  return best
}

for (const format of [0, 4]) {
  for (const [shape, sizes] of Object.entries(SHAPES)) {
    let smallSeek
    for (const deltas of sizes) {
      const bytes = new TextEncoder().encode(makeLog({ deltas, format, shape, seed: SEED }))
      const text = utf8.decode(bytes)
      const name = `format ${format}, ${deltas / 1000}k ${shape}`
      const [floor, ours, floorOfBytes, oursOfBytes] = await bestTimes(
        [
          () => parseLines(text),
          () => playable(parseLog(text)),
          () => parseLines(utf8.decode(bytes)),
          async () => playable(await readLog(bytes)),
        ],
        Math.ceil(12e6 / bytes.length),
      )
      const atMost = deltas >= 100_000 ? 1.4 : undefined
      report(`${name}: text to timeline`, ours / floor, { atMost, detail: `${ms(ours)}, floor ${ms(floor)}` })
      report(`${name}: the same from bytes`, oursOfBytes / floorOfBytes, { detail: ms(oursOfBytes) })

      const seek = await seekMs(playable(parseLog(text)))
      smallSeek ??= seek
      if (deltas !== sizes.at(-1)) continue
      const heap = await keptBytes(() => playable(parseLog(text)))
      const detail = `${(heap / 2 ** 20).toFixed(1)} MB`
      report(`${name}: heap kept`, heap / (await keptBytes(() => parseLines(text))), { atMost: 1, detail })
      report(`${name}: seek with its rows`, seek / floor, { atMost: 0.005, detail: ms(seek) })
      report(`${name}: the same, against the smallest`, seek / smallSeek, { atMost: 2 })
    }
  }
}
