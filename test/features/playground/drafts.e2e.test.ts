import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND, postRun } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { openTab, startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { button, documentText, expectDocument, openEditor, runEnded, shadedStretches } from '../../rig/playground.ts'

let dsh, browser, page, sessionId
const savedText = async () => (await (await dsh.route(`draft?sessionId=${sessionId}`)).json()).draft?.text
const shadedText = async () => (await shadedStretches(page)).map(({ text }) => text).join('')

async function type(on, text) {
  await on.locator('.cm-content').press('Control+End')
  await on.keyboard.type(text)
}

async function startHeldRun(until) {
  dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1, until } })
  await button(page, 'Run').click()
  await expectDocument(page, 'Count: one two')
}

async function reopen() {
  const context = page.context()
  await page.close({ runBeforeUnload: true })
  page = await browser.newPage(dsh, { context })
  await openEditor(page, dsh, sessionId)
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(), startBrowser()])
  page = await browser.newPage(dsh)
})
test.before.each(async () => {
  dsh.endpoint.script({ text: ' one' })
  sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, 'Count:')
  await dsh.turnEnd(sessionId, 1)
  await openEditor(page, dsh, sessionId)
  await until(async () => (await savedText()) === 'Count: one')
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('text, tree and probabilities survive Stop, a tab switch, a reload and a restart', async () => {
  await startHeldRun()
  await button(page, 'Stop').click()
  await runEnded(page, 'stopped')
  await type(page, ' unsent')
  const steps = [
    () => openTab(page, 'Chat').then(() => openTab(page, 'Completion')),
    () => page.reload(),
    async () => {
      await dsh.restart()
      await page.context().close()
      page = await browser.newPage(dsh)
      await openEditor(page, dsh, sessionId)
    },
  ]
  for (const step of steps) {
    await step()
    await expectDocument(page, 'Count: one two unsent')
    await until(async () => (await shadedText()) === ' one two')
    assert.is(await page.locator('.pl-node').count(), 2)
  }
})

test('closing the page in mid-run loses neither the run nor what was typed', async () => {
  const gate = Promise.withResolvers()
  await startHeldRun(gate.promise)
  await type(page, ' [typed]')
  await reopen()
  await expectDocument(page, 'Count: one two [typed]')
  gate.resolve()
  await runEnded(page)
  await expectDocument(page, 'Count: one two three [typed]')
})

test('a run that dsh cancels keeps its text and says that it has no probabilities', async () => {
  await startHeldRun()
  await dsh.rpc('session.cancel', { sessionId })
  await runEnded(page, 'cancelled')
  assert.is(await documentText(page), 'Count: one two')
  assert.match(await page.locator('.pl-status-line').textContent(), 'This run has no probabilities')
})

test('when dsh is killed in mid-run, nothing hangs and what is typed meanwhile is saved afterwards', async () => {
  await startHeldRun()
  // An export makes dsh write the session to disk.
  await (await dsh.request(`/api/session.export?sessionId=${sessionId}`)).arrayBuffer()
  await dsh.restart({
    signal: 'SIGKILL',
    whileDown: async () => {
      await type(page, ' [offline]')
      await page.getByText('dsh does not answer').waitFor()
    },
  })
  await runEnded(page, 'interrupted')
  await until(async () => (await savedText()) === 'Count: one two [offline]')
  dsh.endpoint.script({ text: ' on' })
  await button(page, 'Run').click()
  await expectDocument(page, 'Count: one two [offline] on')
})

test('after a kill, each sample that the page had is in a node, the document or under Set aside', async () => {
  await page.getByLabel('Samples', { exact: true }).fill('2')
  dsh.endpoint.script(...[' left', ' right'].map((word) => ({ text: [word, ' never'], hold: { after: 1 } })))
  await button(page, 'Run').click()
  for (const word of ['left', 'right']) await page.locator('.pl-sample').getByText(word).waitFor()
  await (await dsh.request(`/api/session.export?sessionId=${sessionId}`)).arrayBuffer()
  await dsh.restart({ signal: 'SIGKILL' })
  await runEnded(page, 'interrupted')
  await until(async () => {
    const kept = [await savedText(), ...(await page.locator('.pl-node, .pl-set-aside li').allTextContents())].join()
    return kept.includes('left') && kept.includes('right')
  })
})

test('a second tab follows the first, and edits made in both at once are both kept', async () => {
  const second = await browser.newPage(dsh, { context: page.context() })
  await openEditor(second, dsh, sessionId)
  await type(page, ' shared')
  await expectDocument(second, 'Count: one shared')

  const gate = Promise.withResolvers()
  await second.route('**/save-draft', (route) => gate.promise.then(() => route.continue()))
  await type(second, ' from the second')
  await type(page, ' from the first')
  await until(async () => (await savedText()) === 'Count: one shared from the first')
  gate.resolve()
  for (const tab of [page, second]) {
    await expectDocument(tab, 'Count: one shared from the second')
    await tab.getByText('Both texts are kept').waitFor()
  }
  await second.close()
  await page.getByTitle('Put this text back in the editor').click()
  await expectDocument(page, 'Count: one shared from the first')
})

test("with the browser's storage full, the page asks before it closes on unsaved text", async () => {
  await page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1;) {
      try {
        localStorage.setItem(`f${key++}`, 'x'.repeat(size))
      } catch {
        size /= 2
      }
    }
  })
  await page.route('**/save-draft', (route) => route.abort())
  await type(page, ' precious')
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })])
  assert.is(dialog.type(), 'beforeunload')
  await dialog.dismiss()
  await page.unroute('**/save-draft')
  await type(page, '!')
  await until(async () => (await savedText()) === 'Count: one precious!')
  await page.evaluate(() => localStorage.clear())
})

test('switching the mode off takes the tabs away, and unsaved text is back with them', async () => {
  await page.route('**/promptlab/status', (route) => route.abort())
  await dsh.configure({ features: { playground: false } }, ({ features }) => features.playground.state === 'off')
  await type(page, ' late')
  await page.unroute('**/promptlab/status')
  await page.getByRole('tab', { name: 'Completion' }).waitFor({ state: 'detached' })
  await dsh.configure({ features: { logprob: false } }, ({ features }) => features.playground.state === 'on')
  await page.reload()
  await openEditor(page, dsh, sessionId)
  await expectDocument(page, 'Count: one late')
  assert.is(await page.getByRole('tab', { name: 'Logprob' }).count(), 0)
})

test.run()
