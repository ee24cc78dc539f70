import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { barsOf, columnsOf, SERIES } from '../../../client/features/preview/usage/columns.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { billedOf } from '../../../src/core/request/attempts.ts'
import { extensionsOf } from '../../../src/core/request/extensions.ts'
import { tokensOf } from '../../../src/core/request/parts.ts'
import { rebuildRequest } from '../../../src/core/request/rebuild.ts'
import { requestRows } from '../../../src/core/request/rows.ts'
import { billedTokens, sessionTotals } from '../../../src/core/usage/billed.ts'
import { prefixBreak, rebilledBy } from '../../../src/core/usage/breaks.ts'
import { costsOf, costSourceOf } from '../../../src/core/usage/costs.ts'
import { describeDeed } from '../../../src/core/usage/deed.ts'
import { Ledger } from '../../../src/core/usage/ledger.ts'
import { findInSession } from '../../../src/features/preview/find.ts'
import { makeLog } from '../../rig/make-log.ts'
import {
  call,
  CONFIG,
  failed,
  header,
  logOf,
  replacing,
  reply,
  result,
  selectIn,
  system,
  text,
  tool,
  user,
} from '../request/support.ts'

const billed = (event, inputTokens, cacheReadTokens = 0) => ({
  ...event,
  data: { ...event.data, usage: { inputTokens, cacheReadTokens, outputTokens: 1 } },
})
const marker = (type, data = {}) => ({ type, data })
const words = (tokens, word = 'abc ') => word.repeat(tokens)

function ledgerOf(log) {
  const ledger = new Ledger(log, undefined)
  for (const attempt of log.attempts) ledger.add(attempt)
  return ledger
}

/** Each action is followed by a reply, which has a billed count unless `input` is 0. */
function randomLog(actions) {
  const events = [header({ tools: [tool('run')] }), system('Be brief.'), user('Start.')]
  let prunable
  for (const [at, [action, size, input]] of actions.entries()) {
    const added = {
      prompt: () => user(words(size)),
      inject: () => user(words(size), { kind: 'plugin', plugin: 'notes' }),
      system: () => system(words(size)),
      tools: () => header({ tools: [tool('run'), tool(`more${size}`)] }),
      prune: () => (prunable ? replacing(prunable, prunable, user('Pruned.')) : user('Nothing to prune.')),
    }[action]()
    prunable = action === 'prompt' ? events.length + 2 : action === 'prune' ? undefined : prunable
    const answer = reply([call(`call${at}`)])
    events.push(added, input ? billed(answer, input, size) : answer, result(`call${at}`, words(size)))
  }
  return logOf(...events)
}

test('the ledger gives what rebuilding every request gives, and its costs add up to the billed input', () => {
  const action = fc.tuple(fc.constantFrom('prompt', 'inject', 'system', 'tools', 'prune'), fc.nat(50), fc.nat(3))
  const property = fc.property(fc.array(action, { minLength: 1, maxLength: 14 }), (actions) => {
    const log = randomLog(actions.map(([name, size, input]) => [name, size, input * 333]))
    const ledger = ledgerOf(log)
    const costs = costsOf(ledger)
    const expected = new Map()
    log.attempts.forEach((attempt, at) => {
      const { parts } = rebuildRequest(log, attempt, undefined)
      assert.equal(ledger.estimates[at], tokensOf(parts))
      for (const { row, part } of ledger.stays.filter(({ from }) => from === at)) {
        assert.equal(requestRows(parts).at(row).text, part.passages[0].text)
      }
      const scale = costs.basis === 'billed' ? (billedOf(attempt)?.input ?? 0) / tokensOf(parts) : 1
      for (const { label } of parts) {
        const key = Object.values(costSourceOf(label)).join()
        expected.set(key, (expected.get(key) ?? 0) + label.tokens * scale)
      }
    })
    for (const { kind, name, tokens } of costs.rows)
      assert.ok(Math.abs(tokens - expected.get([kind, name ?? []].flat().join())) <= 1)
    const { input, cached } = sessionTotals(log).steps.tokens
    assert.equal(costs.basis, input > 0 ? 'billed' : 'estimated')
    assert.equal(costs.total, input > 0 ? input + cached : ledger.estimates.reduce((sum, each) => sum + each))
  })
  fc.assert(property, { seed: 19, numRuns: 150 })
})

test('a large result is paid for at every later step, and a request without a count adds nothing', () => {
  const steps = [billed(reply([call('a')]), 10), result('a', words(996)), billed(reply(), 1020), user('On.')]
  const log = logOf(header(), user('Go.'), ...steps, failed({ code: 'SERVER', status: 500 }), billed(reply(), 10, 1020))
  const { rows, dearest, total } = costsOf(ledgerOf(log))
  assert.deepEqual([rows[0].kind, rows[0].name, total], ['results', 'run', 2060])
  assert.deepEqual([dearest[0].size, dearest[0].requests, dearest[0].at.attempt], [1000, 2, 2])
  assert.ok(Math.abs(dearest[0].tokens - 2020) < 10)
})

test('every log format gives the same totals', () => {
  const totals = [0, 2, 4].map((format) => sessionTotals(parseLog(makeLog({ format, deltas: 3000 }))).steps)
  assert.ok(totals[0].tokens.cached > 0)
  assert.deepEqual(totals, [totals[0], totals[0], totals[0]])
})

test('cache writes are fresh input, and a malformed count is 0', () => {
  assert.deepEqual(billedTokens({ inputTokens: 5, cacheWriteTokens: 7, cacheReadTokens: 11, outputTokens: 2 }), {
    input: 12,
    cached: 11,
    output: 2,
  })
  assert.deepEqual(billedTokens({ inputTokens: '5', outputTokens: -1 }), { input: 0, cached: 0, output: 0 })
})

test('a break has its cause, and only what was sent before counts as billed again', () => {
  function breakAfter(events, answer = billed(reply(), 1000)) {
    const log = logOf(
      header({ tools: [tool('run')] }),
      system('Be brief.'),
      user('One.'),
      user(words(800)),
      reply(),
      ...events,
      answer,
    )
    const found = prefixBreak(log, ...log.attempts)
    return { cause: found.cause, ...rebilledBy(found, log.attempts[1]) }
  }
  const otherModel = header({ tools: [tool('run')], config: { ...CONFIG, model: 'pro' } })
  const switched = breakAfter([otherModel, user(words(800, 'new '))])
  assert.deepEqual([switched.cause, switched.isScaled], ['model', true])
  assert.ok(Math.abs(switched.tokens - 500) < 10, 'half of the request is new')
  assert.equal(breakAfter([otherModel], billed(reply(), 0, 1000)).tokens, 0)
  assert.equal(breakAfter([header({ tools: [tool('other')] })]).cause, 'tools')
  assert.equal(breakAfter([replacing(3, 3, system('Be long.'))]).cause, 'system')
  assert.equal(breakAfter([marker('compaction/prune'), replacing(4, 4, user('Cut.'))]).cause, 'pruning')
  assert.deepEqual(breakAfter([replacing(4, 4, user('Two.'))], reply()), {
    cause: 'message',
    tokens: 804,
    isScaled: false,
  })
  const compacted = breakAfter([marker('compaction/summary'), replacing(4, 6, user(words(400, 'sum ')))])
  assert.ok(compacted.cause === 'compaction' && compacted.tokens < 100, 'a summary is new, so it is not billed again')
})

test('an attempt is described by its main argument, its first words or its failure', () => {
  const deed = (event) => describeDeed(logOf(header(), user('Go.'), event).attempts[0])
  const calls = [text('Hm.'), call('a', '{"description":"List","command":"ls\\n -l"}'), call('b')]
  assert.deepEqual(deed(reply(calls)), { tools: ['run', 'run'], text: 'ls -l' })
  assert.equal(deed(reply([call('a', '{"n":1,"words":["first"]}')])).text, 'first')
  assert.equal(deed(reply([call('a', '{"cut": "sho')])).text, '{"cut": "sho')
  assert.equal(deed(reply(`\n ${'😀'.repeat(200)}`)).text, '😀'.repeat(50))
  assert.equal(deed(failed({ code: 'SERVER', message: 'Try again.' })).text, 'Try again.')
})

test('a search names the first request and the source, also of text that a compaction has removed', () => {
  const log = logOf(
    header({ tools: [tool('run')] }),
    user('Go.'),
    reply([call('a', '{"path":"a.b(c"}')]),
    result('a', 'The PORT is 80.'),
    reply('So the port is known.'),
    replacing(3, 6, user('Summary.', { kind: 'plugin', plugin: 'compact' })),
    reply('Done.'),
  )
  const find = (query) => findInSession(log, ledgerOf(log), query)
  const brief = ({ position, list, head }) => `${position} ${list} ${head.detail || head.role}`
  assert.deepEqual([find('port').first, ...find('port').hits].map(brief), [
    '1 request tool',
    '1 request tool',
    '1 answer assistant',
  ])
  assert.deepEqual([find('a.b(c').first, ...find('a.b(c').hits].map(brief), [
    '1 request assistant',
    '0 answer assistant',
  ])
  assert.equal(brief(find('summary').first), '2 request compact')
  assert.equal(find('Done.').first.position, log.attempts.length)
  assert.deepEqual(find('nowhere'), { first: undefined, hits: [], hasMore: false })
})

test('a delivery is given as logged only where the log ties it to the attempt', () => {
  const accepted = (throughSeq, sessionId = 'session-test') =>
    marker('session-log-deepseek/delivery-accepted', { sessionId, sessionFormatVersion: 4, throughSeq })
  function delivery(...events) {
    const [{ status, afterSeq, throughSeq }] = extensionsOf(selectIn(logOf(header(), user('Go.'), ...events)).rebuilt)
    return [status, afterSeq, throughSeq].join(' ').trim()
  }
  assert.equal(delivery(accepted(3), reply()), 'logged -1 3')
  assert.equal(delivery(accepted(1), reply(), user('On.'), accepted(2), reply()), 'logged 1 2', 'cut by the size limit')
  assert.equal(delivery(accepted(3), accepted(4), reply()), 'assumed -1 3', 'one of the two is a title call')
  assert.equal(delivery(accepted(3), reply(), user('On.'), reply()), 'absent')
  assert.equal(delivery(failed({ code: 'AUTH', status: 401 })), 'unknown')
  const foreign = logOf(header({ config: { provider: 'acme', model: 'm' } }), user('Go.'), reply())
  assert.deepEqual(extensionsOf(selectIn(foreign).rebuilt), [])
})

test('the chart of a long session has few columns, and keeps a lone spike', () => {
  const attempts = Array.from({ length: 2001 }, (_, at) => ({
    tokens: { input: at === 777 ? 9000 : 10, cached: 0, output: 1 },
  }))
  const columns = columnsOf(attempts, SERIES)
  assert.ok(columns.drawn.length <= 200 && columns.drawn.includes(777))
  assert.equal(columns.top, 9001)
  assert.equal(barsOf(attempts, columns, SERIES, 'cached'), '')
})

test.run()
