import * as assert from 'uvu/assert'
import { until } from '../../dev/until.ts'
import { feedLines } from '../e2e/faults-support.ts'
import { chatBodies, rebuiltRequestsOf } from '../features/preview/support.ts'
import { readFeed, requestsOf } from './every-release.ts'

/** The text of each cue, put together from a tape's patches. */
function cueTexts({ lines }) {
  const texts = []
  for (const [number, { text }] of lines.flatMap(({ patch }) => patch.cues))
    texts[number] = (texts[number] ?? '') + text
  return texts
}

async function sessionWithToolCall(dsh) {
  const sessionId = await dsh.createSession()
  dsh.endpoint.script({ toolCalls: [{ name: 'ping', arguments: {}, id: 'call_1' }] }, { text: 'It is up.' })
  await dsh.turn(sessionId, 'Is it up?')
  return sessionId
}

export function replayContract(test) {
  test("Theater's tape follows a turn, and holds each word once after it has settled", async (dsh) => {
    const sessionId = await sessionWithToolCall(dsh)
    const feed = await readFeed(dsh, `tape?sessionId=${sessionId}`)
    const release = Promise.withResolvers()
    dsh.endpoint.script({ text: ['Still ', 'up ', 'now.'], hold: { after: 2, until: release.promise } })
    await dsh.prompt(sessionId, 'And now?')
    await until(() => cueTexts(feed).includes('Still up '))
    release.resolve()
    await until(() => feed.lines.at(-1).patch.takes.at(-1)?.outcome === 'completed')
    await feed.close()
    const spoken = ['Is it up?', '{}', 'pong', 'It is up.', 'And now?', 'Still up now.']
    assert.equal(
      cueTexts(feed).filter((text) => spoken.includes(text)),
      spoken,
    )
    assert.is(cueTexts(feed).join().match(/Still/g).length, 1)
    assert.ok((await dsh.json('sessions')).some(({ id }) => id === sessionId))
  })

  test('the preview rebuilds each request as its dsh sent it', async (dsh) => {
    const sessionId = await sessionWithToolCall(dsh)
    const rebuilt = await rebuiltRequestsOf(dsh, sessionId)
    assert.equal(
      rebuilt.map(({ body }) => JSON.stringify(body)),
      chatBodies(dsh).map((body) => JSON.stringify(body)),
    )
    assert.is(rebuilt[0].layout, requestsOf(dsh, 'chat')[0].path.endsWith('/messages') ? 'messages' : 'chat')
    assert.not(rebuilt.flatMap(({ notes }) => notes).some(({ code }) => code === 'layoutAssumed'))
  })

  test("the tape has none of dsh's bookkeeping", async (dsh) => {
    const [{ patch }] = await feedLines(dsh, `tape?sessionId=${await sessionWithToolCall(dsh)}`, Boolean)
    assert.equal(
      patch.cues.filter(([, { kind }]) => kind === 'note'),
      [],
    )
  })

  test('the preview of Chat Mode is the body that was sent', async (dsh) => {
    const sessionId = await dsh.createSession('chatmode')
    for (const text of ['Once', 'Twice']) await dsh.turn(sessionId, text)
    assert.equal(
      (await rebuiltRequestsOf(dsh, sessionId)).map(({ body }) => body),
      chatBodies(dsh),
    )
  })

  for (const mode of ['completion-plan-b', 'completion-gemini']) {
    test(`the preview of ${mode} is the body that was sent`, async (dsh) => {
      const sessionId = await dsh.createSession(mode)
      await dsh.turn(sessionId, 'Once')
      await dsh.turn(sessionId, 'Twice')
      assert.equal((await dsh.json(`frame?sessionId=${sessionId}`)).body, requestsOf(dsh, 'completion')[1].body)
    })
  }
}
