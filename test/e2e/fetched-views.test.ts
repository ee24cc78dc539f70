import { statSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { ROOT } from '../../dev/paths.ts'
import { accessibilityFaults, openSession, openTab, screenshot, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'

const SCRIPTS = /promptlab\/views-(\w+)/
let dsh, browser, sessionId

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(), startBrowser()])
  sessionId = await dsh.createSession()
  await dsh.turn(sessionId, 'Hello')
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

async function openPage() {
  const page = await browser.newPage(dsh)
  await openSession(page, dsh, sessionId)
  const previewButton = page.getByRole('button', { name: 'Request preview' })
  await previewButton.waitFor()
  return { page, previewButton }
}

const fetchedScripts = async (page) =>
  (await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))).flatMap(
    (url) => SCRIPTS.exec(url)?.[1] ?? [],
  )

test('the client file, which every page loads, is under 200 kB', () => {
  const { size } = statSync(join(ROOT, 'lib/client.js'))
  assert.ok(size < 200_000, `${size} bytes`)
})

test('a page fetches the script of a view when it first opens, and only once', async () => {
  const { page } = await openPage()
  assert.equal(await fetchedScripts(page), [])
  for (let visit = 0; visit < 2; visit++) {
    await openTab(page, 'Theater')
    await page.locator('.pl-th-row').first().waitFor()
    await openTab(page, 'Chat')
  }
  assert.equal(await fetchedScripts(page), ['theater'])
})

test('a script that does not arrive is reported, and the next try fetches it', async () => {
  const { page, previewButton } = await openPage()
  await page.route(SCRIPTS, (route) => route.abort())
  await previewButton.click()
  const dialog = page.getByRole('dialog', { name: 'Request preview' })
  assert.match(await dialog.getByRole('alert').textContent(), 'could not be fetched')
  assert.equal(await accessibilityFaults(page), [])
  await screenshot(page, 'preview-script-failed')
  await dialog.getByRole('button', { name: 'Close' }).click()
  await openTab(page, 'Theater')
  assert.match(await page.locator('.pl').getByRole('alert').textContent(), 'could not be fetched')

  await page.unroute(SCRIPTS)
  await page.getByRole('button', { name: 'Try again' }).click()
  await page.locator('.pl-th-row').first().waitFor()
  await previewButton.click()
  await page.locator('.pl-preview-row').first().waitFor()
})

test.run()
