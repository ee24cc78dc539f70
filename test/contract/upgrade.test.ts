// A home that the first release wrote on dsh 0.1.0, opened by today's bundle on the current dsh.
import assert from 'node:assert/strict'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import { dshPlugin, packedBundle } from '../../dev/bundle.ts'
import { scratch } from '../../dev/paths.ts'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { CURRENT, OLDEST } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { answeredSession, CHAT, completeRun, feedLines, GEMINI, getJson } from '../e2e/faults-support.ts'
import { cancelledTurn, eventfulSession, QUIET_TOOL, rebuiltRequestsOf } from '../features/preview/support.ts'
import { startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { expectDocument, hoverShaded, openEditor } from '../rig/playground.ts'
import { releasedBundle } from '../rig/released-bundle.ts'

const [home, workspacePath] = [scratch(), scratch()]
const HELD = { text: 'Cut off just here', hold: { after: 2 } }
const sessions = {}
let dsh, browser, before, logs

async function writePlayground() {
  const id = await dsh.createSession(PLAYGROUND)
  dsh.endpoint.script({ text: [{ text: ' 狐', logprob: -4 }, ' ran'], times: 2 })
  await completeRun(dsh, id, 1, 'The quick', { samples: 2, temperature: 0.5 })
  dsh.endpoint.script({ text: [''] }, { status: 400 }, { text: ' lost', streamError: 'Overloaded' }, { text: ' kept' })
  for (const [index, prompt] of ['', 'Refused', 'Retried'].entries()) await completeRun(dsh, id, index + 2, prompt)
  await cancelledTurn(dsh, id, 5, 'Cancelled', HELD)
  const page = await browser.newPage(dsh)
  await openEditor(page, dsh, id)
  await page
    .getByRole('treeitem', { name: /狐 ran/ })
    .first()
    .click()
  await expectDocument(page, 'The quick 狐 ran')
  await page.locator('.cm-content').press('Control+End')
  await page.keyboard.type(' unsent')
  await until(async () => (await getJson(dsh, `draft?sessionId=${id}`)).draft?.text.endsWith('unsent'))
  await page.context().close()
  return id
}

/** Picked as a user picks it, so that the log's header names another mode. */
async function writeChat() {
  const sessionId = await dsh.createSession()
  await dsh.rpc('agentPreset.select', { sessionId, agentPreset: CHAT })
  await dsh.turn(sessionId, 'Write a /haiku please')
  await cancelledTurn(dsh, sessionId, 2, 'Another', HELD)
  return sessionId
}

/** What our views show of each session. */
async function everything() {
  const viewsOf = async (id) => {
    const [{ patch }] = await feedLines(dsh, `tape?sessionId=${id}`, Boolean)
    const spoken = patch.cues.map(([, { kind, text }]) => [kind, text]).filter(([kind]) => kind !== 'note')
    return {
      title: patch.info.title,
      spoken,
      requests: (await rebuiltRequestsOf(dsh, id)).map(({ layout, body }) => [layout, body]),
    }
  }
  const entries = await Promise.all(Object.entries(sessions).map(async ([name, id]) => [name, await viewsOf(id)]))
  return {
    ...Object.fromEntries(entries),
    tree: await getJson(dsh, `run-tree?sessionId=${sessions.playground}`),
    draft: await getJson(dsh, `draft?sessionId=${sessions.playground}`),
    titled: (await getJson(dsh, 'sessions')).flatMap(({ id, title }) => (title ? id : [])).sort(),
    automatic: (await dsh.status()).features.suggest.view.preferences.automatic,
  }
}

async function writeAndUpgrade() {
  dshPlugin(home, ['add', releasedBundle('c681eb1')], OLDEST)
  mkdirSync(join(home, 'skills/haiku'), { recursive: true })
  writeFileSync(join(home, 'skills/haiku/SKILL.md'), '---\nname: haiku\ndescription: Short poems\n---\nCount.\n')
  ;[dsh, browser] = await Promise.all([
    startDsh({ release: OLDEST, home, workspacePath, patch: QUIET_TOOL }),
    startBrowser(),
  ])
  await dsh.route('suggest-automatic', { automatic: false })
  sessions.agent = (await eventfulSession(dsh)).sessionId
  sessions.playground = await writePlayground()
  sessions.chat = await writeChat()
  sessions.gemini = await answeredSession(dsh, GEMINI)
  await cancelledTurn(dsh, sessions.gemini, 2, 'Go on', HELD)
  for (const name of ['playground', 'chat', 'gemini']) {
    sessions[`${name} fork`] = (await dsh.rpc('session.fork', { sessionId: sessions[name] })).sessionId
  }
  before = await everything()
  await dsh.stop()
  logs = globSync(join(home, 'sessions/*/*/*')).map((path) => [path, readFileSync(path)])

  dshPlugin(home, ['remove', 'dsh-promptlab'], CURRENT)
  dshPlugin(home, ['add', packedBundle()], CURRENT)
  dsh = await startDsh({ release: CURRENT, home, workspacePath })
  await until(() => globSync(join(home, 'promptlab/upgrades/*.json')).length > 0, 'the old logs to be checked')
}

await writeAndUpgrade()
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('every session, run, draft and preference reads as it did, each request in the layout that it was sent in', async () => {
  const after = await everything()
  // The first release left out what a failed attempt had written, though the log has it.
  const retried = after.tree.runs[3].samples.pop()
  assert.deepEqual([retried.text, retried.end], [' lost', 'failed'])
  for (const part of Object.keys(before)) assert.deepEqual(after[part], before[part], part)
  assert.deepEqual(new Set(after.agent.requests.map(([layout]) => layout)), new Set(['chat']))
})

test('only the logs that list skills were changed, and their originals are beside them', () => {
  const changed = logs.filter(([path, bytes]) => !readFileSync(path).equals(bytes))
  assert.deepEqual(
    changed.map(([path]) => path.split('/').at(-2)).sort(),
    [sessions.chat, sessions['chat fork']].sort(),
  )
  for (const [path, bytes] of changed) assert.deepEqual(readFileSync(`${path}.original`), bytes)
})

test('the editor opens on the document, with its probabilities', async () => {
  const page = await browser.newPage(dsh)
  await openEditor(page, dsh, sessions.playground)
  await expectDocument(page, 'The quick 狐 ran unsent')
  await hoverShaded(page, ({ text }) => text.includes('狐'))
  assert.deepEqual(page.errors, [])
})

test('every session goes on, in its own mode', async () => {
  for (const [name, id] of Object.entries(sessions)) {
    dsh.endpoint.reset()
    const turn = (await dsh.events(id)).findLast(({ type }) => type === 'turn/start').data.turn + 1
    await dsh.prompt(id, 'And then')
    assert.deepEqual((await dsh.turnEnd(id, turn)).reason, { kind: 'completed' }, name)
    const { kind, said, toolNames } = dsh.endpoint.requests.find((request) => request.kind !== 'title')
    assert.deepEqual([kind, toolNames.length > 0], [/agent|chat/.test(name) ? 'chat' : 'completion', name === 'agent'])
    if (name.startsWith('chat')) assert.equal(said.filter(({ text }) => text.includes('Short poems')).length, 1)
    const layouts = (await rebuiltRequestsOf(dsh, id)).map(({ layout }) => layout)
    assert.deepEqual(layouts, [...before[name].requests.map(([layout]) => layout), kind === 'chat' ? 'messages' : kind])
  }
})

test.run()
