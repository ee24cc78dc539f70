import { nanoid } from 'nanoid'
import * as assert from 'uvu/assert'
import { until } from '../../dev/until.ts'
import { DEFAULT_SETTINGS } from '../../src/core/request/playground/settings.ts'
import { readFeed, requestsOf } from './every-release.ts'

const createSession = (dsh) => dsh.createSession('completion-plan-b')

function startRun(dsh, sessionId, prompt, settings) {
  const spec = { settings: { ...DEFAULT_SETTINGS, ...settings }, suffix: '', spans: [] }
  return dsh.json('run', { sessionId, id: nanoid(), prompt, ticket: spec })
}

async function settledRuns(dsh, sessionId) {
  const feed = await readFeed(dsh, `runs?sessionId=${sessionId}&after=0`)
  const { runs } = await until(() => feed.lines.find(({ kind }) => kind === 'settled'))
  await feed.close()
  return runs
}

export function playgroundContract(test) {
  test('a run sends the exact prompt with its own settings, and its samples are one turn', async (dsh) => {
    const sessionId = await createSession(dsh)
    const prompt = ' /goal @notes.txt dsh-session:x\r\n狐狸 🦊 '
    dsh.endpoint.script({ text: ['jumps', ' over'], times: 2 })
    await startRun(dsh, sessionId, prompt, { model: 'base-7b', maxTokens: 9, stops: ['\n\n'], samples: 2 })
    const { reason, message } = await dsh.turnEnd(sessionId, 1)
    assert.equal(reason, { kind: 'completed' })
    assert.equal(
      [message.source.model, ...message.content.map(({ text }) => text)],
      ['base-7b', 'jumps over', 'jumps over'],
    )
    const sent = requestsOf(dsh, 'completion').map(({ body }) => [body.prompt, body.model, body.max_tokens, body.stop])
    assert.equal(sent, Array(2).fill([prompt, 'base-7b', 9, ['\n\n']]))

    await startRun(dsh, sessionId, 'Next')
    assert.is((await dsh.turnEnd(sessionId, 2)).message.source.model, 'deepseek-flash')
    assert.is(requestsOf(dsh, 'completion').at(-1).body.stop, undefined)
  })

  test('a run streams live, and Stop keeps its text and probabilities past a restart', async (dsh) => {
    const sessionId = await createSession(dsh)
    const feed = await readFeed(dsh, `runs?sessionId=${sessionId}&after=0`)
    dsh.endpoint.script({
      text: [{ text: ' a', logprob: -0 }, { text: ' time', logprob: -2 }, ' never'],
      hold: { after: 2 },
    })
    await startRun(dsh, sessionId, 'Once upon')
    await until(() => feed.lines.some(({ summary }) => summary?.samples[0]?.preview.includes('a time')))
    assert.equal(await dsh.json('stop', { sessionId }), { stopped: true })
    assert.is((await dsh.turnEnd(sessionId, 1)).text, ' a time')
    await until(() => requestsOf(dsh, 'completion')[0].closedEarly)
    await feed.close()

    const kept = () => Promise.all([settledRuns(dsh, sessionId), dsh.json(`run-tokens?sessionId=${sessionId}&runs=1`)])
    const before = await kept()
    assert.is(before[0][0].samples[0].meanLogprob, -2)
    await dsh.restart()
    assert.equal(await kept(), before)
  })

  test('an empty or blank document runs too', async (dsh) => {
    const sessionId = await createSession(dsh)
    for (const [index, prompt] of ['', ' \n'].entries()) {
      await startRun(dsh, sessionId, prompt)
      assert.equal((await dsh.turnEnd(sessionId, index + 1)).reason, { kind: 'completed' })
      assert.is(requestsOf(dsh, 'completion')[index].body.prompt, prompt)
    }
  })
}
