import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { treeRows } from '../../../src/features/playground/tree.ts'

const run = (number, parent, samples = 1) => ({
  run: number,
  parent: parent && { run: parent[0], sample: parent[1] },
  samples: Array.from({ length: samples }),
})
const drawn = (runs) =>
  treeRows(runs).map(({ run, sample, depth, parentRow }) => `${' '.repeat(depth)}${run}.${sample}<${parentRow}`)

test('a chain stays at one depth, and a fork indents', () => {
  const runs = [run(1), run(2, [1, 0]), run(3, [2, 0], 2), run(4, [2, 0]), run(5, [3, 0])]
  assert.equal(drawn(runs), ['1.0<-1', '2.0<0', ' 3.0<1', ' 5.0<2', ' 3.1<1', ' 4.0<1'])
})

test('a run whose parent is unknown, itself or later is a root, so none is lost', () => {
  assert.equal(drawn([run(1, [1, 0]), run(2, [3, 0]), run(3, [2, 7])]), [' 1.0<-1', ' 2.0<-1', ' 3.0<-1'])
})

test('a very long chain does not overflow the stack', () => {
  assert.is(treeRows(Array.from({ length: 30_000 }, (_, index) => run(index + 1, [index, 0]))).at(-1).depth, 0)
})

test.run()
