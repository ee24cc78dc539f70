import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as assert from 'uvu/assert'
import { flashModel } from '../../dev/releases.ts'
import { ask, callsTo, contextOf, willSuggest } from '../features/suggest/support.ts'

export function suggestContract(test) {
  test('a suggestion comes from the model picked for the session, without reasoning or tools', async (dsh) => {
    const sessionId = await dsh.createSession()
    dsh.endpoint.script({ text: 'Fixed it.' })
    await dsh.turn(sessionId, 'Fix the parser.')
    const logged = (await dsh.events(sessionId)).findLast(({ type }) => type === 'request/header').data.header.config
    const picked = logged.model === 'deepseek-v4-pro' ? flashModel(dsh.release) : 'deepseek-v4-pro'

    willSuggest(dsh, 'Run the tests.')
    const suggestion = { text: 'Run the tests.', provider: 'deepseek-official' }
    assert.equal(await ask(dsh, sessionId, { trigger: 'automatic' }), { kind: 'suggestion', suggestion })
    await dsh.rpc('session.selectModel', { sessionId, provider: 'deepseek-official', model: picked })
    willSuggest(dsh, 'Commit it.')
    assert.is((await ask(dsh, sessionId)).suggestion.text, 'Commit it.')

    const calls = callsTo(dsh)
    const settings = calls.map(({ body }) => [body.model, body.thinking.type, body.tools])
    assert.equal(
      settings,
      [logged.model, picked].map((model) => [model, 'disabled', undefined]),
    )
    const current = JSON.stringify(contextOf(calls[0]).current)
    assert.match(current, /Fix the parser\..*Fixed it\./)
    assert.not.match(current, /runtime context|working directory/i)
    assert.is((await dsh.json('metrics')).records.length, 2)
  })

  test("a turn's host is on record, and a fork's suggestion draws on its parent's turns", async (dsh) => {
    const parent = await dsh.createSession()
    await dsh.turn(parent, 'Fix the lexer.')
    const { sessionId } = await dsh.rpc('session.fork', { sessionId: parent })
    await ask(dsh, sessionId)
    assert.is(contextOf(callsTo(dsh).at(-1)).current.turns[0].text, 'Fix the lexer.')
    const { calls } = JSON.parse(readFileSync(join(dsh.home, 'promptlab/hosts', `${parent}.json`), 'utf8'))
    assert.equal(calls, [{ turn: 1, provider: 'deepseek-official', host: dsh.endpoint.url }])
  })

  test('a Gemini Mode session gets no suggestion', async (dsh) => {
    const sessionId = await dsh.createSession('completion-gemini')
    await dsh.turn(sessionId, 'Hi')
    assert.equal(await ask(dsh, sessionId), { kind: 'none', reason: 'excluded' })
  })
}
