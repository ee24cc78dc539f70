import * as assert from 'uvu/assert'
import { until } from '../../dev/until.ts'
import { requestsOf } from './every-release.ts'

const GEMINI = 'completion-gemini'
const MODES = { 'completion-plan-b': 'completion-beta', [GEMINI]: 'completion-gemini' }
const CHAT_MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }

/** Of the requests that hold one of these tests' prompts. An earlier session's title request may arrive at any time. */
const kinds = (dsh) =>
  dsh.endpoint.requests.filter(({ body }) => JSON.stringify(body).includes(' upon')).map(({ kind }) => kind)
const offeredModes = async (dsh) =>
  (await dsh.rpc('agentPreset.list')).presets.filter(({ broken }) => !broken).map(({ id }) => id)

const isLogged = async (dsh, sessionId, text) =>
  (await dsh.events(sessionId)).some(({ type, data }) => type === 'user/message' && data.content[0].text === text)

/** One turn, which has to reach the completion endpoint and nothing else, and be logged under `route`. */
async function assertPinned(dsh, sessionId, route, model = 'deepseek-flash') {
  dsh.endpoint.reset()
  const { reason, message } = await dsh.turn(sessionId, 'Once upon')
  assert.equal(reason, { kind: 'completed' })
  assert.equal([message.source.provider, message.source.model], [route, model])
  assert.equal(kinds(dsh), ['completion'])
  assert.is(requestsOf(dsh, 'completion')[0].body.model, model)
}

const eachMode = (sessions, visit) =>
  Object.values(MODES).reduce((done, route, index) => done.then(() => visit(sessions[index], route)), Promise.resolve())
const createSessions = (dsh) => Promise.all(Object.keys(MODES).map((mode) => dsh.createSession(mode)))

export function pinnedModeContract(test) {
  test('every feature is on, and the three modes are offered', async (dsh) => {
    const { features } = await dsh.status()
    assert.equal(
      Object.entries(features).filter(([, { state }]) => state !== 'on'),
      [],
    )
    const offered = await offeredModes(dsh)
    for (const mode of [...Object.keys(MODES), 'chatmode']) assert.ok(offered.includes(mode), mode)
  })

  for (const [mode, route] of Object.entries(MODES)) {
    test(`${mode} is pinned from the first turn, also after a switch of the blank session`, async (dsh) => {
      const sessionId = await dsh.createSession('standard')
      await dsh.rpc('agentPreset.select', { sessionId, agentPreset: mode })
      await assertPinned(dsh, sessionId, route)
    })

    test(`a blank session that left ${mode} talks to the default model`, async (dsh) => {
      const sessionId = await dsh.createSession(mode)
      await dsh.rpc('agentPreset.select', { sessionId, agentPreset: 'standard' })
      assert.is((await dsh.turn(sessionId, 'Hello')).message.source.provider, 'deepseek-official')
    })

    test(`in ${mode} a chat model picked in mid-run does not get the queued turn`, async (dsh) => {
      const sessionId = await dsh.createSession(mode)
      const release = Promise.withResolvers()
      dsh.endpoint.script({ text: ['a ', 'time'], hold: { after: 1, until: release.promise } })
      await dsh.prompt(sessionId, 'Once upon')
      await until(() => kinds(dsh).length === 1)
      await dsh.rpc('session.selectModel', { sessionId, ...CHAT_MODEL })
      await dsh.prompt(sessionId, 'Twice upon')
      release.resolve()
      assert.is((await dsh.turnEnd(sessionId, 2)).message.source.provider, route)
      assert.equal(kinds(dsh), ['completion', 'completion'])
    })
  }

  test('the pin holds in a fork and after a restart', async (dsh) => {
    const sessions = await createSessions(dsh)
    await eachMode(sessions, async (sessionId, route) => {
      await assertPinned(dsh, sessionId, route)
      await assertPinned(dsh, (await dsh.rpc('session.fork', { sessionId })).sessionId, route)
    })
    await dsh.restart()
    await eachMode(sessions, (sessionId, route) => assertPinned(dsh, sessionId, route))
  })

  test('a live edit applies to open sessions, and a mode that is off sends nothing', async (dsh) => {
    const sessions = await createSessions(dsh)
    const blank = await dsh.createSession('standard')
    const isOn = ({ features }) => features.playground.state === 'on' && features.gemini.state === 'on'
    await eachMode(sessions, (sessionId, route) => assertPinned(dsh, sessionId, route))

    await dsh.configure(
      { completion: { model: 'other' } },
      (status) => isOn(status) && status.features.gemini.view.model === 'other',
    )
    await eachMode(sessions, (sessionId, route) => assertPinned(dsh, sessionId, route, 'other'))
    // This session is older than the preset's rows, so dsh's own listeners were there first.
    await dsh.rpc('agentPreset.select', { sessionId: blank, agentPreset: GEMINI })
    await assertPinned(dsh, blank, MODES[GEMINI], 'other')

    await dsh.configure(
      { features: { playground: false, gemini: false } },
      ({ features }) => features.gemini.state === 'off',
    )
    assert.equal(
      (await offeredModes(dsh)).filter((id) => id in MODES),
      [],
    )
    dsh.endpoint.reset()
    await eachMode(sessions, async (sessionId) => {
      // dsh may refuse the prompt itself, as the route has no adapter. One that it takes has to stay in the log.
      const turn = await dsh
        .turn(sessionId, 'Thrice upon')
        .catch((refusal) => assert.match(refusal.message, /adapter|model/))
      if (!turn) return
      assert.match(turn.reason.error.message, 'is off, so nothing was sent')
      assert.ok(await isLogged(dsh, sessionId, 'Thrice upon'))
    })
    assert.equal(kinds(dsh), [])

    await dsh.configure({}, isOn)
    await eachMode(sessions, (sessionId, route) => assertPinned(dsh, sessionId, route))
  })

  test('a first message that is sent while its mode is off is kept, and not even a title is asked for', async (dsh) => {
    const sessions = [...(await createSessions(dsh)), await dsh.createSession('chatmode')]
    const features = { playground: false, gemini: false, chat: false }
    await dsh.configure({ features }, (status) => status.features.chat.state === 'off')
    for (const sessionId of sessions) {
      assert.match((await dsh.turn(sessionId, 'Kept upon')).reason.error.message, 'is off, so nothing was sent')
      assert.ok(await isLogged(dsh, sessionId, 'Kept upon'))
    }
    await dsh.configure({}, (status) => Object.values(status.features).every(({ state }) => state === 'on'))
    assert.equal(kinds(dsh), [])
    for (const sessionId of sessions) assert.is((await dsh.turn(sessionId, 'Again')).reason.kind, 'completed')
  })

  test("Gemini Mode's next prompt begins with the last one and its completion", async (dsh) => {
    const sessionId = await dsh.createSession(GEMINI)
    const answer = ' the greeting**\n</think>\nHello!'
    dsh.endpoint.script({ text: answer })
    assert.is((await dsh.turn(sessionId, 'Hi')).text, `<think>\n**Analyzing${answer}`)
    await dsh.turn(sessionId, 'Again')
    const [first, second] = requestsOf(dsh, 'completion').map(({ body }) => body.prompt)
    assert.ok(first.endsWith('\nUser\nHi\nGemini\n<think>\n**Analyzing'))
    assert.is(second, `${first}${answer}\nUser\nAgain\nGemini\n<think>\n**Analyzing`)
  })

  test('a failed completion is retried without doubling its text', async (dsh) => {
    const sessionId = await dsh.createSession(GEMINI)
    dsh.endpoint.script({ text: ' lost', streamError: 'Overloaded' }, { text: ' kept' })
    const { reason, text } = await dsh.turn(sessionId, 'Hi')
    assert.equal([reason.kind, text], ['completed', '<think>\n**Analyzing kept'])
  })
}
