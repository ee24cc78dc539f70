import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { GEMINI_ROUTE, PLAYGROUND_ROUTE } from '../../../src/core/ids.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { redact } from '../../../src/core/redact/index.ts'
import { diffRows } from '../../../src/core/request/diff.ts'
import { causeOfParting } from '../../../src/core/request/difference.ts'
import { partsOf } from '../../../src/core/request/parts.ts'
import { listAttempts } from '../../../src/features/preview/listing.ts'
import { viewOf } from '../../../src/features/preview/view.ts'
import { makeLog } from '../../rig/make-log.ts'
import {
  call,
  CONFIG,
  developer,
  header,
  inHistory,
  KEY,
  logOf,
  replacing,
  reply,
  result,
  selectIn,
  tool,
  user,
} from './support.ts'

const changesOf = (...events) => viewOf(selectIn(logOf(...events, reply())), 'changes', 0)
const outline = (rows) => rows.map(({ change, head, text }) => [change, head?.name ?? head?.role ?? text].join(' '))
const lastOf = (...events) => logOf(...events, reply()).attempts.at(-1)
const partsWith = (fields) => partsOf({ config: {}, system: '', tools: [], messages: [], ...fields })

test('appending keeps the whole prefix', () => {
  const { change, rows } = changesOf(header({ system: 'S' }), user('1'), reply(), user('2'))
  assert.deepEqual([change.broke, change.keptTokens, change.first.number], [false, change.previousTokens, 2])
  assert.deepEqual(outline(rows), ['added assistant', 'added user'])
})

test('an edited system prompt breaks it at that character, and the diff shows the line', () => {
  const prompt = (day) => `${'Rule.\n'.repeat(10)}Today is ${day}.\nEnd.`
  const { change, rows } = changesOf(
    header({ system: prompt('Monday') }),
    user('1'),
    reply(),
    header({ system: prompt('Friday') }),
  )
  assert.deepEqual([change.broke, change.first.role, change.first.offset, change.keptTokens], [true, 'system', 69, 18])
  assert.deepEqual(outline(rows).slice(0, 6), [
    'edited system',
    'skipped ',
    'same Rule.\nRule.',
    'removed Today is Monday.',
    'added Today is Friday.',
    'same End.',
  ])
  assert.deepEqual([rows[1].lines, rows[4].text.slice(...rows[4].focus)], [8, 'Fri'])
})

test('the tool that came or went is the one named', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => tool(name))
  const firstAfter = (tools) =>
    changesOf(header({ tools: [a, c] }), user('1'), reply(), header({ tools })).change.first.name
  assert.deepEqual([[a, b, c], [c], [a], [a, c, b]].map(firstAfter), ['b', 'a', 'c', 'b'])
})

test('a tool that is announced in the history keeps the prefix', () => {
  const start = [inHistory, header({ tools: [tool('a')] }), user('1'), reply()]
  const { change, rows } = changesOf(
    ...start,
    header({ tools: [tool('a'), tool('b')] }),
    developer('tool-addition', 'b'),
  )
  assert.equal(change.broke, false)
  assert.deepEqual(outline(rows), ['added assistant', 'added developer', 'added b'])
})

test('a pruned result is an edit of that message alone', () => {
  const start = [header(), user('1'), reply([call('a')]), result('a', 'Long\noutput'), user('2'), reply()]
  const { change, rows } = changesOf(...start, replacing(5, 5, result('a', 'Long\n[pruned]')))
  assert.deepEqual(change.first, { role: 'tool', name: 'run', number: 3, offset: 5 })
  assert.deepEqual(outline(rows), ['edited run', 'same Long', 'removed output', 'added [pruned]', 'added assistant'])
})

test('another model breaks the prefix, and another temperature or a resume does not', async () => {
  const step = (config) => [header({ config: { ...CONFIG, ...config }, tools: [tool('a')] }), user('Hi'), reply()]
  const log = logOf(...step(), ...step(), ...step({ temperature: 0 }), ...step({ model: 'pro' }))
  assert.deepEqual(
    (await listAttempts(log, undefined, () => false)).attempts.map(({ broke }) => broke),
    [false, false, false, true],
  )
})

test('a diff accounts for every tool that came or went, in any order', async () => {
  const names = fc.shuffledSubarray([...'abcdefg'])
  const property = fc.property(names, names, (before, after) => {
    const rows = diffRows(...[before, after].map((list) => partsWith({ tools: list.map((name) => tool(name)) })))
    const without = (list, change) =>
      list.filter((name) => !rows.some((row) => row.change === change && row.head.name === name))
    const moved = rows.filter(({ change }) => change === 'edited')
    assert.deepEqual(moved, [])
    assert.deepEqual(without(before, 'removed'), without(after, 'added'))
  })
  await fc.assert(property, { seed: 7 })
})

test('a secret of several lines is masked before a diff can cut it up', () => {
  const label = ['PRIVATE', 'KEY'].join(' ')
  const pem = (line) =>
    `-----BEGIN ${label}-----\n${'QUJD'.repeat(16).concat('\n').repeat(6)}${line}\n-----END ${label}-----`
  const rows = diffRows(
    partsWith({ system: pem('T0xE'.repeat(16)) }),
    partsWith({ system: pem('TkVX'.repeat(16)) }),
    redact,
  )
  assert.doesNotMatch(JSON.stringify(rows), /QUJD|T0xE|TkVX/)
})

test('requests are the same across formats and ids', () => {
  const [old, recent] = [0, 4].map((format) => parseLog(makeLog({ format, deltas: 4000 })).attempts)
  const renamed = parseLog(makeLog({ deltas: 4000 }).replaceAll('call_', 'other_').replaceAll('message-', 'm')).attempts
  for (const [at, attempt] of old.entries()) {
    assert.equal(causeOfParting(attempt, recent[at]).cause, 'sampling')
    assert.equal(causeOfParting(attempt, renamed[at]).cause, 'sampling')
  }
  assert.equal(causeOfParting(old[0], recent[1]).request.section, 'messages')
})

test('a difference between two runs says where it is, with no secret in it', () => {
  const base = lastOf(header({ system: 'S' }), user(`Use ${KEY} on Monday`))
  const differenceTo = (...events) => causeOfParting(base, lastOf(...events)).request
  const { a, b, ...place } = differenceTo(header({ system: 'S' }), user(`Use ${KEY} on Friday`))
  assert.deepEqual(place, { section: 'messages', name: 'user', number: 1 })
  assert.ok(a.endsWith('Monday') && b.endsWith('Friday') && !a.includes(KEY.slice(-8)))
  assert.deepEqual(differenceTo(header(), user('Hi')), {
    section: 'system',
    name: 'system',
    number: undefined,
    a: 'S',
    b: '',
  })
  const warmer = header({ config: { ...CONFIG, temperature: 1 } })
  assert.deepEqual(differenceTo(warmer, user('Hi')), { section: 'settings', name: 'temperature', a: '', b: '1' })
})

test('a request that is only partly known never parted in sampling', () => {
  const unrecorded = (provider, prompt, model = 'base') => lastOf(header({ config: { provider, model } }), user(prompt))
  for (const route of [PLAYGROUND_ROUTE, GEMINI_ROUTE]) {
    assert.equal(causeOfParting(unrecorded(route, 'Once'), unrecorded(route, 'Once')).cause, 'unknown')
    assert.equal(causeOfParting(unrecorded(route, 'Once'), unrecorded(route, 'Once', 'other')).request.name, 'model')
  }
  const [once, twice] = ['Once', 'Twice'].map((prompt) => unrecorded(PLAYGROUND_ROUTE, prompt))
  assert.equal(causeOfParting(once, twice).request.section, 'prompt')
  assert.equal(causeOfParting(lastOf(user('Hi')), lastOf(user('Hi'))).cause, 'unknown')
})

test.run()
