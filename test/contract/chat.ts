import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as assert from 'uvu/assert'
import { requestsOf } from './every-release.ts'

const PERSONA = 'You write {{templates}} in {{cwd}}.'

function sentTexts(dsh) {
  const { system, said } = requestsOf(dsh, 'chat').at(-1)
  return [system, ...said.map(({ text }) => text)]
}

async function say(dsh, sessionId, text) {
  dsh.endpoint.script({ text: 'OK.' })
  assert.equal((await dsh.turn(sessionId, text)).reason, { kind: 'completed' })
  return sentTexts(dsh)
}

export function chatContract(test) {
  test('a Chat Mode request is the persona and the conversation, while Standard keeps its tools', async (dsh) => {
    const sessionId = await dsh.createSession('chatmode')
    const [persona] = await say(dsh, sessionId, 'one')
    assert.equal(await say(dsh, sessionId, 'two'), [persona, 'one', 'OK.', 'two'])
    assert.match(persona, /^You are a helpful assistant/)
    await dsh.turn(await dsh.createSession('standard'), 'three')
    const tools = requestsOf(dsh, 'chat').map(({ toolNames }) => toolNames)
    assert.equal([tools[0], tools[1], tools[2].includes('ping')], [[], [], true])
  })

  test('a tool call in Chat Mode runs nothing and costs no second model call', async (dsh) => {
    dsh.endpoint.script({ toolCalls: [{ name: 'ping', arguments: {} }] })
    const { reason, events } = await dsh.turn(await dsh.createSession('chatmode'), 'Ping it.')
    assert.equal([reason.kind, requestsOf(dsh, 'chat').length], ['blocked', 1])
    assert.not.match(JSON.stringify(events), 'pong')
  })

  test('an edited persona reaches an open session, with its braces as text', async (dsh) => {
    const sessionId = await dsh.createSession('chatmode')
    await say(dsh, sessionId, 'one')
    const switched =
      (theater) =>
      ({ features }) =>
        features.chat.state === 'on' && features.theater.state === theater
    await dsh.configure({ chat: { persona: PERSONA }, features: { theater: false } }, switched('off'))
    // A model that reads a change of the system prompt in its history gets it there.
    assert.ok((await say(dsh, sessionId, 'two')).includes(PERSONA))
    await dsh.configure({}, switched('on'))
  })

  test('Chat Mode lists the skills once, /name brings one in, and the list outlives a compaction', async (dsh) => {
    const cwd = join(dsh.workspacePath, 'with-skills')
    mkdirSync(join(cwd, '.dsh/skills/haiku'), { recursive: true })
    writeFileSync(
      join(cwd, '.dsh/skills/haiku/SKILL.md'),
      '---\nname: haiku\ndescription: Short poems\n---\nCount syllables.\n',
    )
    const { workspace } = await dsh.rpc('workspace.create', { path: cwd })
    const { sessionId } = await dsh.rpc('session.create', {
      workspaceId: workspace.workspaceId,
      agentPreset: 'chatmode',
    })
    const count = (texts, words) => texts.filter((text) => text.includes(words)).length

    assert.is(count(await say(dsh, sessionId, 'Hello'), 'Short poems'), 1)
    const second = await say(dsh, sessionId, '/haiku on rain')
    assert.equal([count(second, 'Short poems'), count(second, 'Count syllables.')], [1, 1])
    dsh.endpoint.script({ text: 'word '.repeat(800) })
    await dsh.turn(sessionId, 'A long one')
    const isSummaryCall = ({ said }) => /compaction|summar/i.test(said.at(-1).text)
    dsh.endpoint.script(
      { status: 400, message: "This model's maximum context length is 1000 tokens." },
      { text: 'The summary.', when: isSummaryCall },
    )
    await say(dsh, sessionId, 'Too much')
    const third = await say(dsh, sessionId, 'Go on')
    assert.equal([count(third, 'Short poems'), count(third, 'Count syllables.')], [1, 0])
  })
}
