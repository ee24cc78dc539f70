import assert from 'node:assert/strict'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import { scratch } from '../../../dev/paths.ts'
import { until } from '../../../dev/until.ts'
import { otherPlugin } from '../../e2e/other-plugin.ts'
import { startDsh } from '../../rig/dsh.ts'

const MODE = 'chatmode'
const PERSONA = 'You write {{templates}} and {{ broken }} ones, in {{cwd}}.'
const config = { features: { suggest: false }, chat: { persona: PERSONA } }
const markerFile = join(scratch(), 'a-tool-ran')
// dsh 0.2.1 compacts ahead of time only in a window with room for the answer and 65,536 tokens more.
const smallWindow = {
  id: 'llm-deepseek',
  config: { maxTokens: 4096, models: [{ id: 'deepseek-flash', contextWindow: 100_000 }] },
}

let dsh
test.before(async () => {
  dsh = await startDsh({ config, patch: [otherPlugin({ markerFile, brokenSkill: true }), smallWindow] })
  writeFileSync(join(dsh.workspacePath, 'AGENTS.md'), 'Workspace instructions.')
})
test.after(() => dsh.stop())
test.before.each(() => dsh.endpoint.reset())

const requests = () => dsh.endpoint.requests.filter(({ kind }) => kind === 'chat')
const contents = ({ system, said }) => [system, ...said.map(({ text }) => text)]
const catalogs = (request) => contents(request).filter((text) => /skills (installed|listed earlier)/.test(text))

/** Gives the last request of the turn. */
async function say(session, text) {
  dsh.endpoint.script({ text: 'OK.', when: (request) => contents(request).slice(-3).includes(text) })
  const { reason } = await dsh.turn(session, text)
  assert.deepEqual(reason, { kind: 'completed' })
  return requests().at(-1)
}

/** Edits the skills folder, and waits until dsh's watcher has seen it. A description of `undefined` removes a skill. */
async function setSkills(session, descriptions) {
  for (const [name, description] of Object.entries(descriptions)) {
    const folder = join(dsh.home, 'skills', name)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'SKILL.md'), `---\nname: ${name}\ndescription: ${description}\n---\nBody of ${name}.\n`)
    if (description === undefined) rmSync(folder, { recursive: true })
  }
  await until(async () => {
    const { skills } = await dsh.rpc('skill.list', { sessionId: session })
    const descriptionOf = (name) => skills.find((skill) => skill.name === name)?.description
    return Object.entries(descriptions).every(([name, description]) => descriptionOf(name) === description)
  })
}

test('a request is the persona and the conversation, whatever tools appear; other modes keep theirs', async () => {
  const session = await dsh.createSession(MODE)
  const first = await say(session, 'one')
  const second = await say(session, 'two')
  assert.deepEqual(
    [first.system, first.body.messages],
    [PERSONA, [{ role: 'user', content: [{ type: 'text', text: 'one' }] }]],
  )
  assert.deepEqual(contents(second), [PERSONA, 'one', 'OK.', 'two'])
  assert.deepEqual(
    requests().map((request) => request.toolNames.length > 0),
    [false, false],
  )

  await dsh.turn(await dsh.createSession('standard'), 'three')
  const standard = requests().at(-1)
  for (const name of ['read', 'global_tool', 'agent_tool', 'late_tool'])
    assert.ok(standard.toolNames.includes(name), name)
  assert.match(JSON.stringify(standard), /Workspace instructions/)
})

test('a tool call runs nothing and ends the turn, and the chat goes on', async () => {
  const session = await dsh.createSession(MODE)
  const toolCalls = ['global_tool', 'agent_tool', 'late_tool'].map((name) => ({ name, arguments: {} }))
  dsh.endpoint.script({ toolCalls })
  assert.equal((await dsh.turn(session, 'Use your tools')).reason.kind, 'blocked')
  assert.equal(requests().length, 1)
  assert.equal(existsSync(markerFile), false)
  await say(session, 'Just talk')

  dsh.endpoint.script({ toolCalls })
  await dsh.turn(await dsh.createSession('standard'), 'Use your tools')
  assert.ok(existsSync(markerFile), 'the same calls do run in Standard mode')
})

test('a goal, which the model could never finish here, makes no call', async () => {
  const session = await dsh.createSession(MODE)
  await dsh.rpc('goal.create', { sessionId: session, objective: 'Keep going' })
  assert.equal((await dsh.turnEnd(session, 1)).reason.kind, 'blocked')
  assert.deepEqual(contents(await say(session, 'Just talk')), [PERSONA, 'Just talk'])
  assert.equal(requests().length, 1)
})

test('a steering message gets its answer', async () => {
  const session = await dsh.createSession(MODE)
  const release = Promise.withResolvers()
  dsh.endpoint.script({ text: 'First answer', hold: { after: 1, until: release.promise } }, { text: 'Second' })
  await dsh.prompt(session, 'one')
  await until(() => requests().length === 1)
  await dsh.rpc('session.prompt', { sessionId: session, mode: 'steer', content: [{ type: 'text', text: 'two' }] })
  release.resolve()
  assert.equal((await dsh.turnEnd(session, 1)).text, 'Second')
})

test('the catalog comes once, and again only when the skills change', async () => {
  const session = await dsh.createSession(MODE)
  await setSkills(session, { haiku: 'Writes haiku.' })
  const [catalog] = catalogs(await say(session, 'one'))
  assert.match(catalog, /cannot load a skill yourself[^]*\n- \/haiku: Writes haiku\.$/)
  assert.deepEqual(contents(await say(session, 'two')), [PERSONA, catalog, 'one', 'OK.', 'two'])

  await dsh.restart()
  assert.deepEqual(catalogs(await say(session, 'restarted')), [catalog])
  const fork = await dsh.rpc('session.fork', { sessionId: session })
  assert.deepEqual(catalogs(await say(fork.sessionId, 'forked')), [catalog])

  await setSkills(session, { sonnet: 'Writes sonnets.' })
  assert.match(catalogs(await say(session, 'added'))[1], /haiku.*\n.*sonnet/)
  await setSkills(session, { haiku: undefined, sonnet: undefined })
  await say(session, 'removed')
  const all = catalogs(await say(session, 'still none'))
  assert.deepEqual(all.slice(2), ['The skills listed earlier are no longer available.'])
})

test('/name adds the body in the same step, and a broken skill stops nothing', async () => {
  const session = await dsh.createSession(MODE)
  mkdirSync(join(dsh.home, 'skills', 'damaged'), { recursive: true })
  writeFileSync(join(dsh.home, 'skills', 'damaged', 'SKILL.md'), '---\nname: [\n')
  await setSkills(session, { haiku: 'Writes haiku.' })
  const text = 'Use /haiku and /throws /damaged /unknown on /usr/bin'
  const [, , asked, ...added] = contents(await say(session, text))
  assert.equal(asked, text)
  assert.equal(added.length, 1)
  assert.match(added[0], /^<skill_content name="haiku">[^]*Body of haiku\./)
  assert.deepEqual(contents(await say(session, 'next')).slice(2), [text, added[0], 'OK.', 'next'])
  assert.match(dsh.output(), /loading the skill \/throws failed\. The skill store is down/)
})

test('a name loads its skill beside Chinese text or punctuation', async () => {
  for (const text of ['请用/haiku 翻译', 'use /haiku, thanks']) {
    const session = await dsh.createSession(MODE)
    await setSkills(session, { haiku: 'Writes haiku.' })
    const [asked, added] = contents(await say(session, text)).slice(-2)
    assert.equal(asked, text)
    assert.match(added, /Body of haiku/)
  }
})

const summary = { text: 'The summary.', when: (request) => /compaction|summar/i.test(contents(request).at(-1)) }
const isCompacted = (request) => contents(request).some((text) => text.includes(summary.text))

test('a long chat is compacted by itself, and gets the catalog back', async () => {
  const session = await dsh.createSession(MODE)
  await setSkills(session, { haiku: 'Writes haiku.' })
  let request
  for (let turn = 1; turn <= 12 && !(request && isCompacted(request)); turn++) {
    const text = `Message ${turn}. ${'word '.repeat(8000)}`
    dsh.endpoint.reset()
    dsh.endpoint.script(summary)
    request = await say(session, text)
  }
  assert.ok(isCompacted(request))
  assert.ok(!contents(request).some((text) => text.startsWith('Message 1.')))
  assert.equal(catalogs(request).length, 1)
  assert.ok(requests().every((sent) => sent.toolNames.length === 0))
})

test("the provider's overflow error leads to compaction and an answer", async () => {
  const session = await dsh.createSession(MODE)
  await say(session, 'word '.repeat(800))
  dsh.endpoint.script({ status: 400, message: "This model's maximum context length is 1000 tokens." }, summary)
  const request = await say(session, 'One more')
  assert.ok(isCompacted(request))
  assert.equal(contents(request).at(-1), 'One more')
})

test('it works in code mode, and with no skills service', async () => {
  await dsh.stop()
  const patch = ['skill', 'skill-badge'].map((id) => ({ id, disabled: true }))
  dsh = await startDsh({ config: { features: config.features }, patch, env: { DSH_TOOLS_MODE: 'ptc' } })
  const session = await dsh.createSession(MODE)
  const request = await say(session, 'Try /haiku')
  assert.deepEqual(contents(request), [
    'You are a helpful assistant. Answer in the language that the user writes in.',
    'Try /haiku',
  ])
  assert.deepEqual(request.toolNames, [])

  const code = `(await import('node:fs')).writeFileSync(${JSON.stringify(`${markerFile}-code`)}, '')`
  dsh.endpoint.script({ toolCalls: [{ name: 'run_code', arguments: { code, description: 'Leave a file' } }] })
  const { reason, events } = await dsh.turn(session, 'Run code')
  assert.equal(reason.kind, 'blocked')
  assert.equal(events.find(({ type }) => type === 'tool/result').data.message.isError, true)
  assert.equal(existsSync(`${markerFile}-code`), false)

  await dsh.turn(await dsh.createSession('minimal'), 'Hi')
  assert.deepEqual(requests().at(-1).toolNames, ['run_code'])
})

test.run()
