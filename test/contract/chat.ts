import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as assert from 'uvu/assert'
import { requestsOf } from './generations.ts'

const PERSONA = 'You write {{templates}} in {{cwd}}.'

/** Late states the working directory in every session, and no preset can turn that off. */
const sentTexts = (dsh) =>
  requestsOf(dsh, 'chat')
    .at(-1)
    .body.messages.map(({ content }) => content)
    .filter((text) => !(dsh.generation === 'late' && text.startsWith('Working directory:')))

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
    const tools = requestsOf(dsh, 'chat').map(({ body }) => body.tools?.some((tool) => tool.function.name === 'ping'))
    assert.equal(tools, [undefined, undefined, true])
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
    const [system] = await say(dsh, sessionId, 'two')
    assert.ok(system.endsWith(PERSONA), system)
    await dsh.configure({}, switched('on'))
  })

  test('Chat Mode lists the skills once, and /name brings one in', async (dsh) => {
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
    // The real compaction is in test/e2e/. A stand-in's only replaces the conversation, in format 4's way.
    if (!dsh.isStandIn) return
    await dsh.rpc('standin.compact', { sessionId })
    const third = await say(dsh, sessionId, 'Go on')
    assert.equal([count(third, 'Short poems'), count(third, 'Count syllables.')], [1, 0])
  })
}
