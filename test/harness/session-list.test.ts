import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { scratch } from '../../dev/paths.ts'
import { createSessionList } from '../../src/harness/session-list.ts'

/** A dsh that has stored "kept" and "deleted", and runs "live". `persistenceOf` gives its way to look at one. */
function host(persistenceOf) {
  const folder = scratch()
  const stored = new Set(['kept', 'deleted'])
  for (const id of stored) writeFileSync(join(folder, id), '')
  const state = { listings: 0 }
  const services = {
    sessions: { get: (id) => (id === 'live' ? {} : undefined) },
    sessionQuery: { listSessions: async () => (state.listings++, [...stored].map((id) => ({ header: { id } }))) },
    sessionPersistence: persistenceOf(stored, folder),
  }
  function remove(id) {
    stored.delete(id)
    rmSync(join(folder, id))
  }
  return { state, remove, ...createSessionList({ get: (name) => services[name] }, async () => undefined) }
}

const WAYS = {
  'newer dsh': [0, (stored) => ({ stat: async (id) => (stored.has(id) ? { header: { id } } : undefined) })],
  'dsh 0.1.0': [0, (_, folder) => ({ locate: ({ id }) => ({ kind: 'jsonl', path: join(folder, id) }) })],
  'a store without files': [1, () => ({ locate: () => undefined })],
}
for (const [name, [listings, persistenceOf]] of Object.entries(WAYS)) {
  test(`on ${name}, a deletion is seen at once, with ${listings} more lists of all sessions`, async () => {
    const dsh = host(persistenceOf)
    await dsh.list()
    dsh.remove('deleted')
    assert.equal([...(await dsh.existing(['deleted', 'kept', 'live']))], ['kept', 'live'])
    assert.is(dsh.state.listings, 1 + listings)
  })
}

test('on dsh 0.1.0, sessions that were never listed share one list', async () => {
  const dsh = host(WAYS['dsh 0.1.0'][1])
  assert.equal([...(await dsh.existing(['kept', 'unknown']))], ['kept'])
  assert.is(dsh.state.listings, 1)
})

test('a session that dsh fails to look at does not count, and the others do', async () => {
  const dsh = host(() => ({ stat: async (id) => (id === 'kept' ? {} : Promise.reject(new Error('corrupt'))) }))
  assert.equal([...(await dsh.existing(['deleted', 'kept']))], ['kept'])
})

test.run()
