import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { readSection } from '../../../src/config.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { buildContext, earlierSessions } from '../../../src/features/suggest/context.ts'
import { digestOf, isConversation, quotedTurnsOf } from '../../../src/features/suggest/digest.ts'
import { jsonBytes } from '../../../src/features/suggest/sizes.ts'
import { writeLog } from '../../rig/make-log-writer.ts'

const KEY = ['sk', '0123456789abcdef'.repeat(2)].join('-')
const said = (user, host = 'cloud', at = 10) => ({ at, host, user, assistant: `re: ${user}` })
const digest = (sessionId, ...quotedTurns) => digestOf(sessionId, quotedTurns, 0)
const outcome = (sessionId, action, origin, originalText, finalText, more) => {
  return { sessionId, action, origin, originalText, finalText, at: 10, ...more }
}

/** Unless `recipient` says otherwise, the request goes to the host "cloud", and each provider has the host of its name. */
function build({
  quotedTurns = [said('now')],
  digests = [],
  forgottenAt = 0,
  config,
  recipient: given,
  ...request
} = {}) {
  const callsOf = ({ sessionId, hosts }) => [sessionId, hosts.map((host) => ({ provider: host, host }))]
  const calls = new Map([digest('here', ...quotedTurns), ...digests].map(callsOf))
  const recipient = { host: 'cloud', written: new Set(), calls, ...given }
  const full = { sessionId: 'here', trigger: 'explicit', draft: '', skipped: [], outcomes: [], ...request }
  const limits = readSection({ suggest: config }, 'suggest')
  const earlier = earlierSessions(digests, 'here', recipient.host, limits.maxHistorySessions)
  return buildContext({ request: full, recipient, quotedTurns, earlier, forgottenAt }, limits)
}
const sent = (options) => JSON.stringify(build(options))

test('every log format gives the prompts and the last reply, and nothing of tools or reasoning', () => {
  for (const format of [0, 2, 3, 4]) {
    const text = writeLog({ format }, (log) => {
      log.startTurn('question')
      log.startStep()
      log.reply([
        { type: 'reasoning', parts: ['private'] },
        { type: 'text', parts: ['ans', 'wer'] },
        { type: 'tool-call', id: 'call', name: 'bash', parts: ['{"command":"ls"}'] },
      ])
      log.endStep()
      log.endTurn()
    })
    const [{ host, user, assistant }] = quotedTurnsOf(parseLog(text), () => 'cloud')
    assert.equal([host, user, assistant], ['cloud', 'question', 'answer'])
  }
})

test('subagent, Playground and Gemini sessions are not conversations', () => {
  const headers = [{ origin: 'subagent' }, { agentPreset: 'completion-plan-b' }, { agentPreset: 'completion-gemini' }]
  const verdicts = [...headers, { agentPreset: 'chatmode' }].map((header) =>
    isConversation(parseLog(writeLog({ header }, () => {}))),
  )
  assert.equal(verdicts, [false, false, false, true])
})

test('has the last three turns, stable parts first', () => {
  const context = build({ quotedTurns: ['a', 'b', 'c', 'd'].map((text) => said(text)), draft: 'typed' })
  assert.equal(Object.keys(context), [
    'userPreferenceMemory',
    'currentSessionFeedback',
    'current',
    'currentCycleSkipped',
  ])
  assert.is(context.current.turns.map(({ text }) => text).join(), 'b,re: b,c,re: c,d,re: d')
  assert.is(context.current.draft, 'typed')
})

test('with no draft and no human turn there is no context', () => {
  assert.is(build({ quotedTurns: [said('')], draft: ' ' }), undefined)
  assert.is(build({ quotedTurns: [said('local words', 'local')] }), undefined)
  assert.equal(build({ quotedTurns: [], draft: 'hi' }).current, { turns: [], draft: 'hi' })
})

const LOCAL = {
  quotedTurns: [said('HERE turn', 'local'), said('now')],
  digests: [digest('local', said('THERE', 'local')), digest('mixed', said('THERE too', 'local'), said('served'))],
  skipped: [{ text: 'HERE skipped', provider: 'local' }],
  outcomes: [
    outcome('here', 'cycled', 'suggestion-exact', 'HERE legacy'),
    outcome('here', 'submitted', 'suggestion-edited', 'fine', 'HERE edit', { provider: 'cloud' }),
    outcome('local', 'submitted', 'manual', undefined, 'THERE'),
    outcome('mixed', 'submitted', 'manual', undefined, 'THERE too'),
    outcome('mixed', 'cycled', 'suggestion-exact', 'THERE rejected', undefined, { provider: 'local' }),
    outcome('deleted', 'submitted', 'manual', undefined, 'THERE deleted', { provider: 'cloud' }),
  ],
}

test('a host gets nothing that another served', () => {
  assert.not.match(sent(LOCAL), /HERE/)
  assert.equal(build(LOCAL).userPreferenceMemory.manualPrompts, ['served'])
})

const rejected = (sessionId, text, provider) =>
  outcome(sessionId, 'cycled', 'suggestion-exact', text, undefined, { provider })
const SUGGESTED = {
  digests: [digest('old', said('served'))],
  skipped: [{ text: 'SKIPPED', provider: 'cloud' }],
  outcomes: ['here', 'old'].flatMap((id) => [rejected(id, 'NAMED', 'cloud'), rejected(id, 'LEGACY')]),
}
const suggestionsIn = (options) => sent({ ...SUGGESTED, ...options }).match(/SKIPPED|NAMED|LEGACY/g)

test('a suggestion is held back where its provider has had another host, unless its text is known', () => {
  assert.is(suggestionsIn().length, 5)
  for (const other of ['local', null]) {
    const moved = ['cloud', other].map((host) => ({ provider: 'cloud', host }))
    const calls = new Map(['here', 'old'].map((id) => [id, moved]))
    assert.is(suggestionsIn({ recipient: { calls } }), null)
    assert.equal(suggestionsIn({ recipient: { calls, written: new Set(['SKIPPED']) } }), ['SKIPPED'])
  }
  assert.is(suggestionsIn({ recipient: { calls: new Map() } }), null)
})

test('where a host is not known, only the draft goes', () => {
  const unknown = { ...said('PRIVATE'), host: undefined }
  const sources = { quotedTurns: [unknown], digests: [digest('old', unknown)], draft: 'typed' }
  for (const host of ['cloud', undefined]) {
    const text = sent({ ...SUGGESTED, ...sources, recipient: { host } })
    assert.equal(text.match(/PRIVATE|SKIPPED|NAMED|LEGACY|typed/g), ['typed'])
  }
})

test('a message that is newer than its digest may have gone elsewhere, and is held back', () => {
  const outcomes = [
    outcome('old', 'submitted', 'manual', undefined, 'before', { at: 5 }),
    outcome('old', 'submitted', 'manual', undefined, 'to a local model, still running', { at: 20 }),
  ]
  const { userPreferenceMemory } = build({ digests: [digest('old', said('served'))], outcomes })
  assert.equal(userPreferenceMemory.manualPrompts, ['before', 'served'])
})

test('naming a provider widens that for the current session only', () => {
  const text = sent({ ...LOCAL, config: { provider: 'cloud', model: 'any' } })
  assert.equal(text.match(/\w*HERE \w+/g), ['HERE edit', 'HERE legacy', 'HERE turn', 'HERE turn', 'HERE skipped'])
  assert.not.match(text, 'THERE')
})

test('outcomes that name no provider are sorted by weight, and a rejected edit teaches nothing', () => {
  const { userPreferenceMemory } = build({
    digests: [digest('old', said('typed'), said('taken'), said('changed'))],
    outcomes: [
      outcome('old', 'submitted', 'manual', undefined, 'typed'),
      outcome('old', 'submitted', 'suggestion-exact', 'taken', 'taken'),
      outcome('old', 'submitted', 'suggestion-edited', 'offered', 'changed'),
      outcome('old', 'cycled', 'suggestion-edited', 'passed over', 'abandoned edit'),
    ],
  })
  assert.equal(userPreferenceMemory, {
    manualPrompts: ['typed'],
    editedSuggestions: [{ suggested: 'offered', sent: 'changed' }],
    acceptedExact: ['taken'],
    rejectedSuggestions: ['passed over'],
  })
})

test('draws on the newest sessions and prompts only', () => {
  const digests = Array.from({ length: 30 }, (_, i) => digest(`s${i}`, said(`prompt ${i}`, 'cloud', i + 1)))
  const prompts = (config) => build({ digests, config }).userPreferenceMemory.manualPrompts
  assert.equal([prompts().length, prompts().at(-1)], [8, 'prompt 29'])
  assert.is(prompts({ maxManualPrompts: 99 }).length, 20)
  assert.equal(prompts({ maxHistorySessions: 0 }), [])
})

test('nothing from before the history was forgotten is used', () => {
  const outcomes = [outcome('here', 'cycled', 'suggestion-exact', 'OLD')]
  assert.not.match(sent({ quotedTurns: [said('OLD'), said('new', 'cloud', 30)], outcomes, forgottenAt: 20 }), 'OLD')
})

const PASSWORD = 'hunter' + 2

test('a secret is masked in every field, wherever its label is', () => {
  const bare = `try ${PASSWORD}`
  const text = sent({
    quotedTurns: [said(`my password is ${PASSWORD}`), ...['a', 'b', bare].map((user) => said(user))],
    draft: bare,
    digests: [digest('old', said(bare))],
    skipped: [{ text: bare, provider: 'cloud' }],
    outcomes: [outcome('here', 'cycled', 'suggestion-exact', bare)],
  })
  assert.not.match(text, PASSWORD)
  assert.is(text.match(/try \[REDACTED_SECRET\]/g).length, 6)
})

test("a secret from a tool's result is masked in the reply, the digest and the outcomes of that session", () => {
  const call = { type: 'tool-call', id: 'call', name: 'bash', parts: ['{}'] }
  const log = writeLog({ format: 4 }, (log) => {
    log.startTurn(`is it ${PASSWORD}?`)
    log.startStep()
    log.reply([call])
    log.runTool(call, `DB_PASSWORD=${PASSWORD}`, 1)
    log.endStep()
    log.startStep()
    log.reply([{ type: 'text', parts: [`Yes, ${PASSWORD}`] }])
    log.endStep()
    log.endTurn()
  })
  const quotedTurns = quotedTurnsOf(parseLog(log), () => 'cloud')
  assert.is(build({ quotedTurns }).current.turns[1].text, 'Yes, [REDACTED_SECRET]')
  const digests = [digest('old', ...quotedTurns)]
  assert.not.match(JSON.stringify(digests), PASSWORD)
  const outcomes = [outcome('old', 'submitted', 'manual', undefined, `is it ${PASSWORD}?`)]
  assert.equal(build({ digests, outcomes }).userPreferenceMemory.manualPrompts, ['is it [REDACTED_SECRET]?'])
})

test('every field is masked before it is cut, and keeps to its limit', async () => {
  const filler = fc.tuple(fc.constantFrom('a ', '中', '"\n', '😀'), fc.nat(3000)).map(([unit, n]) => unit.repeat(n))
  const text = fc.tuple(filler, filler).map((sides) => sides.join(` ${KEY} `))
  const limit = fc.integer({ min: 200, max: 5000 })
  const holds = (texts, maxBytes) => {
    const names = ['Draft', 'CurrentContext', 'CurrentFeedback', 'PreferenceMemory', 'CurrentCycleSkipped']
    const context = build({
      config: Object.fromEntries(names.map((name) => [`max${name}Bytes`, maxBytes])),
      draft: texts[0],
      quotedTurns: texts.map((user) => said(user)),
      digests: [digest('old', ...texts.map((user) => said(user)))],
      skipped: texts.map((text) => ({ text, provider: 'cloud' })),
      outcomes: texts.map((text, i) => outcome(i % 2 ? 'old' : 'here', 'submitted', 'suggestion-edited', text, text)),
    })
    const { current, ...others } = context
    assert.not.match(JSON.stringify(context), /sk-|89abc|\\ud[89a-f]/)
    assert.ok(jsonBytes(current.draft) <= maxBytes + 2)
    for (const part of [current.turns, ...Object.values(others)]) assert.ok(jsonBytes(part) <= maxBytes)
  }
  await fc.assert(fc.property(fc.array(text, { minLength: 1, maxLength: 5 }), limit, holds), { seed: 8, numRuns: 100 })
})

test.run()
