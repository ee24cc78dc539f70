// The fixtures are what a release really stored. They never change: a new format gets a folder beside them.
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { until } from '../../dev/until.ts'
import { startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { expectDocument, hoverShaded, openEditor } from '../rig/playground.ts'
import { plantSession } from '../rig/stored-sessions.ts'

const FIXTURES = join(import.meta.dirname, 'fixtures', 'format-1')
const read = (name) => readFileSync(join(FIXTURES, name), 'utf8')
let dsh, browser

test.before(async () => {
  ;[dsh, browser] = await Promise.all([
    startDsh({ config: { completion: { geminiPrefix: 'User\nHi\nGemini\nHello.\n' } } }),
    startBrowser(),
  ])
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')
  await dsh.restart({
    whileDown: () => cpSync(join(FIXTURES, 'promptlab'), join(dsh.home, 'promptlab'), { recursive: true }),
  })
  for (const id of ['stored-playground', 'stored-gemini']) {
    await plantSession(dsh, neighbour, id, ({ cwd }) => read(`${id}.jsonl`).replaceAll('{{cwd}}', cwd))
  }
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('format 1: runs, a cancelled run’s spec, the draft, unsaved edits and set-aside texts open whole', async () => {
  const { runs } = await (await dsh.route('run-tree?sessionId=stored-playground')).json()
  assert.equal(
    runs.map(({ parent, settings, samples }) => [parent, settings.temperature, settings.topP, samples[0].text]),
    [
      [null, 0.5, 1, ' quick 狐'],
      [{ run: 1, sample: 0 }, 1, 0.9, ' ran'],
    ],
  )
  assert.is(
    (await (await dsh.route('draft?sessionId=stored-playground')).json()).draft.text,
    'The quick hen ran unsent',
  )

  const page = await browser.newPage(dsh)
  await page.evaluate(
    (items) => Object.assign(localStorage, items) && undefined,
    JSON.parse(read('local-storage.json')),
  )
  await openEditor(page, dsh, 'stored-playground')
  await expectDocument(page, 'The quick hen ran unsent and unsaved')
  await hoverShaded(page, ({ text }) => text === ' hen')
  assert.equal(await page.locator('.pl-bar').allTextContents(), ['␣hen50.0%', '␣狐1.0%', 'all others49.0%'])
  await page.getByTitle('Put this text back in the editor').click()
  await expectDocument(page, 'The quick 狐 set aside')
})

test('format 1: a Gemini session goes on from its stored completion', async () => {
  await dsh.turn('stored-gemini', 'Good.')
  const round = 'Gemini\n<think>\n**Analyzing'
  assert.is(
    dsh.endpoint.requests.at(-1).body.prompt,
    `User\nHi\nGemini\nHello.\nUser\nHow are you?\n${round} it**\n</think>\nFine.\nUser\nGood.\n${round}`,
  )
})

test('format 1: the suggestions switch holds', async () => {
  assert.is((await until(async () => (await dsh.status()).features.suggest.view)).preferences.automatic, false)
})

test.run()
