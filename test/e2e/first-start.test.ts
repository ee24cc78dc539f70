import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { accessibilityFaults, openSettings, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'

let dsh, browser, page
test.before(async () => {
  // With no key, and with dsh's own route on loopback, nothing can be sent to DeepSeek.
  dsh = await startDsh({
    config: { features: { chat: false }, theater: { maxPause: 1 } },
    env: { DEEPSEEK_API_KEY: undefined, DSH_COMPLETION_BETA_BASE_URL: undefined },
  })
  browser = await startBrowser()
  page = await browser.newPage(dsh)
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('a new user still gets dsh’s dialog for a key', async () => {
  await page.getByRole('button', { name: 'Add API Key' }).waitFor()
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click()
  assert.equal(page.errors, [])
})

test('the Settings page shows what the status route says', async () => {
  const { version, features } = await dsh.status()
  assert.equal([features.playground.state, features.chat.state, features.theater.state], ['on', 'off', 'failed'])
  await openSettings(page)
  assert.match(await page.locator('.pl-settings h2').textContent(), version)
  for (const [name, { state }] of Object.entries(features))
    assert.is(await page.locator(`[data-feature=${name}]`).getAttribute('data-state'), state)
  assert.match(
    await page.locator('[data-feature=theater]').textContent(),
    'theater.maxPause: unknown key; the keys here are maxPauseMs',
  )
  assert.equal(await accessibilityFaults(page), [])
})

test('it warns while one of our modes is the default', async () => {
  await dsh.rpc('settings.update', { ns: 'agent-preset-registry', patch: { selectedDefault: PLAYGROUND } })
  await page.getByText('is dsh’s default mode').waitFor()
  assert.match((await dsh.status()).defaultMode, 'Playground Mode')
})

test('behind a gateway, a run is refused until completion.baseUrl is set', async () => {
  const { reason } = await dsh.turn(await dsh.createSession(PLAYGROUND), 'private')
  assert.match(reason.error.message, /goes to 127\.0\.0\.1.*completion\.baseUrl/)
  assert.equal(dsh.endpoint.requests, [])
})

test.run()
