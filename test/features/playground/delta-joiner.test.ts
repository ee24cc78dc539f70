import assert from 'node:assert/strict'
import { mock } from 'node:test'
import { test } from 'uvu'
import { joinDeltas } from '../../../src/features/playground/delta-joiner.ts'

/** Plays `[wait in ms, sample, text]`, and gives what was passed on, as `time sample text`. */
function play(deltas) {
  mock.timers.enable({ apis: ['setTimeout', 'Date'] })
  const passed = []
  const joiner = joinDeltas((sample, text) => passed.push(`${Date.now()} ${sample} ${text}`))
  for (const [wait, sample, text] of deltas) {
    for (let ms = 0; ms < wait; ms++) mock.timers.tick(1)
    joiner.add(sample, text)
  }
  joiner.end()
  mock.timers.reset()
  return passed
}

test('deltas that are a frame or more apart pass at once, as they are', () => {
  assert.deepEqual(
    play([
      [0, 0, 'a'],
      [17, 0, 'b'],
      [0, 1, 'x'],
      [100, 0, 'c'],
    ]),
    ['0 0 a', '17 0 b', '17 1 x', '117 0 c'],
  )
})

test('faster ones are joined, none waits longer than a frame, and the end loses none', () => {
  const deltas = [...'abcdefgh'].map((text, at) => [at && 5, 0, text])
  assert.deepEqual(play(deltas), ['0 0 a', '16 0 bcd', '32 0 efg', '35 0 h'])
})

test.run()
