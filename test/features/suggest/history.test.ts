import { EventEmitter } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { scratch } from '../../../dev/paths.ts'
import { until } from '../../../dev/until.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { openHistory } from '../../../src/features/suggest/history.ts'
import { makeLog } from '../../rig/make-log.ts'

/** A history of at most three digests, over a dsh with the sessions "oldest", "old" and "new". */
async function open(home = scratch()) {
  const stored = new Set(['oldest', 'old', 'new'])
  const state = { listings: 0 }
  const turns = new EventEmitter()
  const sessions = {
    list: async () => (state.listings++, [...stored].map((id, at) => ({ id, updatedAt: at + 1 }))),
    existing: async (ids) => new Set(ids.filter((id) => stored.has(id))),
    read: async (id) => parseLog(makeLog({ id, deltas: 20 })),
    onTurnEnd: (listener) => turns.on('end', listener),
  }
  const ctx = {
    get: (name) => (name === 'dshHomePath' ? (...parts) => [home, ...parts].join('/') : undefined),
    effect: (start) => start(),
  }
  const history = await openHistory({ ctx, sessions }, { servedBy: async () => () => 'cloud' }, { forgottenAt: 0 }, 1)
  const ids = async () => (await history.digests((all) => all)).map(({ sessionId }) => sessionId).sort()
  await until(async () => (await ids()).length === 3)
  return { state, stored, history, ids, endTurn: (sessionId) => turns.emit('end', { sessionId }) }
}

test('a turn gives its session a digest in place of the oldest, and lists no sessions', async () => {
  const { state, stored, ids, endTurn } = await open()
  stored.add('newest')
  endTurn('newest')
  await until(async () => (await ids()).includes('newest'))
  assert.equal(await ids(), ['new', 'newest', 'old'])
  assert.is(state.listings, 1)
})

test('a deleted session is left out at once, and its digest goes without another turn', async () => {
  const { stored, history, ids } = await open()
  stored.delete('old')
  assert.equal(await ids(), ['new', 'oldest'])
  let held
  await until(async () => (await history.digests((all) => ((held = all.length), [])), held === 2))
})

test('digests that older rules masked are made again, and never offered', async () => {
  const home = scratch()
  const file = `${home}/promptlab/suggest-digests/digests.json`
  const prompts = [{ text: 'MISSED', provider: 'cloud', at: 1 }]
  const digests = ['oldest', 'old', 'new'].map((sessionId) => ({
    sessionId,
    providers: ['cloud'],
    prompts,
    updatedAt: 9,
  }))
  mkdirSync(`${home}/promptlab/suggest-digests`, { recursive: true })
  writeFileSync(file, JSON.stringify({ format: 1, digests }))
  const { history } = await open(home)
  assert.not.match(JSON.stringify(await history.digests((all) => all)), 'MISSED')
  await until(() => existsSync(file))
  assert.not.match(readFileSync(file, 'utf8'), 'MISSED')
})

test.run()
