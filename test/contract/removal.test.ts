import { suite } from 'uvu'
import * as assert from 'uvu/assert'
import { dshPlugin, packedBundle } from '../../dev/bundle.ts'
import { scratch } from '../../dev/paths.ts'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { DEFAULT_LOGPROB_SETTINGS, DEFAULT_SETTINGS } from '../../src/core/request/playground/settings.ts'
import { answeredSession, CHAT, completeRun, GEMINI, getJson, USES } from '../e2e/faults-support.ts'
import { willReply } from '../features/suggest/support.ts'
import { startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { expectDocument, openEditor } from '../rig/playground.ts'
import { releasesUnderTest } from './every-release.ts'

const ROUTE_OF = { [PLAYGROUND]: 'completion-beta', [GEMINI]: 'completion-gemini', [CHAT]: 'deepseek-official' }

for (const release of releasesUnderTest()) {
  const test = suite(release)
  const sessions = new Map()
  let dsh, browser, ownSession, treeBefore

  const messagesOf = async (sessionId) => (await dsh.events(sessionId)).filter(({ type }) => type.endsWith('/message'))
  const treeOf = (sessionId) => getJson(dsh, `run-tree?sessionId=${sessionId}`)

  test.before(async () => {
    // pnpm refuses to change a copy of an installed home.
    const home = scratch()
    dshPlugin(home, ['add', packedBundle()], release)
    ;[dsh, browser] = await Promise.all([startDsh({ home, release }), startBrowser()])
    ownSession = await answeredSession(dsh)
    for (const name of ['suggest', 'preview', 'theater']) await USES[name](dsh, ownSession)
    for (const mode of Object.keys(ROUTE_OF)) {
      const sessionId = await dsh.createSession(mode)
      // Named ahead of its turn, at whose end dsh saves the title for its list.
      await dsh.rpc('session.rename', { sessionId, title: `A ${mode} session` })
      willReply(dsh, { text: `Said in ${mode}.` })
      await (mode === PLAYGROUND ? completeRun(dsh, sessionId, 1, 'Begin.') : dsh.turn(sessionId, 'Begin.'))
      sessions.set(mode, sessionId)
    }

    const sessionId = sessions.get(PLAYGROUND)
    await completeRun(dsh, sessionId, 2, 'The', { samples: 3, candidates: 20, suffix: ' end.' })
    const draft = { text: 'Not sent yet', spans: [], settings: DEFAULT_SETTINGS, logprob: DEFAULT_LOGPROB_SETTINGS }
    await dsh.route('save-draft', { sessionId, revision: 0, writer: 'the-test', draft })
    treeBefore = await treeOf(sessionId)
  })
  test.after(() => Promise.all([browser.close(), dsh.stop()]))

  test('without the bundle every history opens, and the text of our modes goes nowhere', async () => {
    const before = await Promise.all([...sessions.values()].map(messagesOf))
    await dsh.restart({ whileDown: () => dshPlugin(dsh.home, ['remove', 'dsh-promptlab'], release) })
    assert.is((await dsh.route('status')).status, 404)
    assert.equal(await Promise.all([...sessions.values()].map(messagesOf)), before)

    dsh.endpoint.reset()
    const page = await browser.newPage(dsh)
    for (const [mode, sessionId] of sessions) {
      await page.getByRole('treeitem').getByText(`A ${mode} session`).click()
      await page.getByText(`Said in ${mode}.`).first().waitFor()
      await dsh.prompt(sessionId, 'Private').then(assert.unreachable, (error) => assert.match(error.message, mode))
    }
    assert.equal([page.errors, await page.locator('.pl').count(), dsh.endpoint.requests], [[], 0, []])
    await page.context().close()
    assert.is((await dsh.turn(ownSession, 'Still there?')).reason.kind, 'completed')
  })

  test('with the bundle back every session continues, with its runs and its draft', async () => {
    await dsh.restart({ whileDown: () => dshPlugin(dsh.home, ['add', packedBundle()], release) })
    assert.equal(await treeOf(sessions.get(PLAYGROUND)), treeBefore)
    for (const [mode, sessionId] of sessions) {
      willReply(dsh, { text: 'And more.' })
      const turn = await (mode === PLAYGROUND ? completeRun(dsh, sessionId, 3, 'Next') : dsh.turn(sessionId, 'Next'))
      assert.equal([turn.message.source.provider, turn.text.endsWith('And more.')], [ROUTE_OF[mode], true])
      const { body, toolNames } = dsh.endpoint.requests.findLast(({ kind }) => kind !== 'title')
      assert.is(JSON.stringify(body).includes(`Said in ${mode}.`), mode !== PLAYGROUND)
      assert.equal(toolNames, [])
    }
    for (const name of ['suggest', 'preview', 'theater']) await USES[name](dsh, ownSession)
    const page = await browser.newPage(dsh)
    await openEditor(page, dsh, sessions.get(PLAYGROUND))
    await expectDocument(page, 'Not sent yet')
  })

  test.run()
}
