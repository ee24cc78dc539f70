import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { until } from '../../../dev/until.ts'
import {
  accessibilityFaults,
  narrowWindow,
  openSession,
  pickMode,
  screenshot,
  startBrowser,
  withPageState,
} from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { composerOf } from '../suggest/support.ts'

const MARKUP = `I will delete it.
<｜DSML｜function_calls>
<｜DSML｜invoke name="bash">
<｜DSML｜parameter name="command" string="true">rm old.txt</｜DSML｜parameter>
</｜DSML｜invoke>
</｜DSML｜function_calls>`
let dsh, browser, page

const switchTo = (name, isOn) =>
  dsh.configure(
    { features: { suggest: false, [name]: isOn } },
    ({ features }) => features[name].state === (isOn ? 'on' : 'off'),
  )
const turnsWithNote = () =>
  page
    .locator('[data-turn-tail]:has(.pl-chat-note)')
    .evaluateAll((tails) => tails.map((tail) => tail.dataset.turnTail).join())
const notesAreAt = (turns) =>
  until(async () => (await turnsWithNote()) === turns, `notes under turns "${turns}"`).catch(withPageState(page))

async function answer(sessionId, text) {
  dsh.endpoint.script({ text, when: ({ kind }) => kind === 'chat' })
  await dsh.turn(sessionId, 'Delete old.txt')
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
})
test.before.each(async () => {
  dsh.endpoint.reset()
  page = await browser.newPage(dsh)
})
test.after.each(async () => {
  assert.equal(page.errors, [])
  await page.context().close()
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('a reply with tool markup has a note that nothing ran, also after a reload and in a fork', async () => {
  const sessionId = await dsh.createSession('chatmode')
  await answer(sessionId, 'Which one?')
  await openSession(page, dsh, sessionId)
  await answer(sessionId, MARKUP)
  await notesAreAt('2')
  await answer(sessionId, 'Anything else?')
  await page.reload()
  await openSession(page, dsh, (await dsh.rpc('session.fork', { sessionId })).sessionId)
  await page.getByText('Anything else?').last().waitFor()
  await notesAreAt('2')
  await narrowWindow(page)
  assert.match(await page.getByRole('note').innerText(), /^Nothing ran\./)
  await screenshot(page, 'chat-nothing-ran')
  assert.equal(await accessibilityFaults(page), [])
})

test('a reply that was stopped inside the markup has it too, and another mode has none', async () => {
  const sessionId = await dsh.createSession('chatmode')
  await answer(sessionId, 'Which one?')
  await openSession(page, dsh, sessionId)
  dsh.endpoint.script({ text: [MARKUP.slice(0, 60), 'never sent'], hold: { after: 1 } })
  await dsh.prompt(sessionId, 'That one')
  await page.getByText('I will delete it.').waitFor()
  await dsh.rpc('session.cancel', { sessionId })
  await notesAreAt('2')

  const standard = await dsh.createSession('standard')
  await answer(standard, `In Standard. ${MARKUP}`)
  await openSession(page, dsh, standard)
  await page.getByText('In Standard.').last().waitFor()
  await page.locator('[data-turn-tail]').waitFor({ state: 'attached' })
  assert.is(await turnsWithNote(), '')
})

test('an open picker follows a mode that is switched off and on', async () => {
  const items = page.getByRole('menuitem')
  async function listed() {
    // dsh 0.2.1 closes the picker when its list changes.
    if ((await items.count()) === 0) await page.getByRole('button', { name: 'Standard mode' }).click()
    return (await items.allInnerTexts()).join()
  }
  for (const [feature, name] of Object.entries({ chat: 'Chat Mode', gemini: 'Gemini Mode' })) {
    await until(async () => (await listed()).includes(name), `${name} to be listed`)
    await switchTo(feature, false)
    await until(async () => new RegExp(`^(?![^]*${name})[^]*Playground Mode`).test(await listed()), `${name} to go`)
    await switchTo(feature, true)
    await until(async () => (await listed()).includes(name), `${name} to come back`)
  }
})

test('a message goes to no model if the mode that was picked for it has gone off since', async () => {
  await pickMode(page, 'Standard mode', /Chat Mode/)
  await until(async () =>
    JSON.stringify((await dsh.rpc('session.list')).items.find(({ blank }) => blank)).includes('"chatmode"'),
  )
  await switchTo('chat', false)
  await composerOf(page).send('Only for Chat Mode')
  await page.getByText('is off, so nothing was sent').first().waitFor()
  await screenshot(page, 'chat-off')
  assert.equal(dsh.endpoint.requests, [])
})

test.run()
