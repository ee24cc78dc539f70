import * as assert from 'uvu/assert'
import { until } from '../rig/until.ts'
import { readFeed, requestsOf } from './generations.ts'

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

  test('the preview rebuilds a request, by default in the layout of its dsh', async (dsh) => {
    const sessionId = await sessionWithToolCall(dsh)
    const sent = requestsOf(dsh, 'chat').at(-1).body
    // A stand-in sends chat completions too, so every generation has a body to compare with.
    const asChat = await dsh.json(`frame?sessionId=${sessionId}&as=chat`)
    assert.equal([asChat.body.messages, asChat.body.tools], [sent.messages, sent.tools])

    const { layout, body, notes } = await dsh.json(`frame?sessionId=${sessionId}`)
    assert.is(layout, dsh.isStandIn ? 'messages' : 'chat')
    assert.not(notes.some(({ code }) => code === 'layoutAssumed'))
    if (!dsh.isStandIn) return
    assert.is(body.system, sent.messages[0].content)
    const result = {
      type: 'tool_result',
      tool_use_id: 'call_1',
      content: [{ type: 'text', text: 'pong' }],
      is_error: false,
    }
    assert.equal(body.messages.at(-1), { role: 'user', content: [result] })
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
