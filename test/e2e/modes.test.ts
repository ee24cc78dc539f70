import assert from 'node:assert/strict'
import { test } from 'uvu'
import { until } from '../../dev/until.ts'
import { inModePicker, pickMode, screenshot, startBrowser } from '../rig/browser.ts'
import { COMPOSER } from '../rig/composer.ts'
import { startDsh } from '../rig/dsh.ts'
import { otherPlugin } from './other-plugin.ts'

const MODES = { playground: 'completion-plan-b', gemini: 'completion-gemini', chat: 'chatmode' }
const ROUTES = { playground: 'completion-beta', gemini: 'completion-gemini' }
const FEATURES = Object.keys(MODES)
const configWith = (switches) => ({ features: { suggest: false, ...switches } })

let dsh
test.before(async () => void (dsh = await startDsh({ config: configWith() })))
test.after(() => dsh.stop())
test.before.each(() => dsh.endpoint.reset())

const sent = () => dsh.endpoint.requests.filter(({ kind }) => kind !== 'title')
const presets = async () => (await dsh.rpc('agentPreset.list')).presets
const failedIn = ({ features }) => FEATURES.filter((feature) => features[feature].state !== 'on')
const settled = () =>
  until(async () => {
    const status = await dsh.status().catch(() => undefined)
    return status?.features && !/still starting|lacks a service/.test(JSON.stringify(status)) && status
  })

function switchTo(feature, isOn, rows = []) {
  const isApplied = ({ features }) => features[feature].state === (isOn ? 'on' : 'off')
  return dsh.configure(configWith({ [feature]: isOn }), isApplied, rows)
}

/** Stands for another plugin's mode. */
const otherPreset = (id) => ({
  insert: [{ id: 'other-mode', name: '@deepseek-ai/dsh-agent-preset', config: { id, plugins: [] } }],
})

test('the picker shows each mode in English and Chinese, with its name whole', async () => {
  await settled()
  const ours = (await presets()).filter(({ id }) => Object.values(MODES).includes(id))
  assert.equal(ours.length, FEATURES.length)
  for (const text of ours.flatMap(({ name, description }) => [name, description])) {
    assert.match(text, /[A-Za-z]{4}.*\p{Script=Han}/u)
  }
  await dsh.createSession()
  const browser = await startBrowser()
  try {
    for (const locale of ['en-US', 'zh-CN']) {
      const page = await browser.newPage(dsh, { locale })
      await page.locator(COMPOSER).waitFor()
      const standard = /^(Standard mode|标准模式)/
      await inModePicker(page, standard, /Gemini Mode/, async (entry) => {
        await entry.waitFor({ timeout: 10_000 })
        for (const { name } of ours) {
          const label = page.getByRole('menuitem').getByText(name, { exact: true })
          const fits = (element) => element.scrollWidth <= element.clientWidth
          assert.ok(await label.evaluate(fits, undefined, { timeout: 10_000 }), name)
        }
        await screenshot(page, `mode-picker-${locale}`)
      })
      await pickMode(page, standard, /Gemini Mode/)
      await page.locator('.pl-model').waitFor()
      await pickMode(page, /^Gemini Mode/, standard)
      await page.locator('.pl-model').waitFor({ state: 'detached' })
      assert.deepEqual(page.errors, [])
      await page.close()
    }
  } finally {
    await browser.close()
  }
})

for (const [feature, mode] of Object.entries(MODES)) {
  test(`while ${feature} is off its sessions are readable and send nothing, and then they continue`, async () => {
    const session = await dsh.createSession(mode)
    dsh.endpoint.script({ text: ' Answer.', times: Infinity })
    await dsh.turn(session, 'Before')
    const [{ path }] = sent()

    await switchTo(feature, false)
    assert.ok(!(await presets()).some(({ id }) => id === mode))
    // dsh itself refuses the prompt where it can tell that the route is gone.
    const refusal = await dsh.turn(session, 'While off').then(
      ({ reason }) => reason.error,
      (error) => error,
    )
    assert.match(refusal.message, /is off, so nothing was sent|no adapter/)
    await dsh.restart()
    assert.match(JSON.stringify(await dsh.events(session)), /Before.*Answer/)
    await assert.rejects(dsh.prompt(session, 'Still off'), /Unknown agent preset/)
    assert.equal(sent().length, 1)

    await switchTo(feature, true)
    assert.equal((await dsh.turn(session, 'After')).reason.kind, 'completed')
    assert.deepEqual(
      sent().map((request) => request.path),
      [path, path],
    )
  })

  test(`a taken mode id fails only ${feature}, and the status says what to remove`, async () => {
    await switchTo(feature, false, [otherPreset(mode)])
    await until(async () => (await presets()).some(({ id }) => id === mode))
    await dsh.configure(configWith(), ({ features }) => features[feature].state === 'failed', [otherPreset(mode)])
    const status = await settled()
    assert.deepEqual(failedIn(status), [feature])
    assert.match(status.features[feature].reason, new RegExp(`Another plugin.*"${mode}".*Remove`))
    await switchTo(feature, false)
    await until(async () => !(await presets()).some(({ id }) => id === mode))
    await switchTo(feature, true)
  })
}

for (const [feature, id] of Object.entries(ROUTES)) {
  test(`a taken route id fails only ${feature}, and the status names the plugin`, async () => {
    await switchTo('chat', false, [])
    await dsh.configure(configWith(), (status) => status.features[feature].state === 'failed', [
      otherPlugin({ route: { id, mode: 'none' } }),
    ])
    await dsh.restart()
    const status = await until(async () => {
      const current = await settled()
      return failedIn(current).length > 0 && current
    })
    assert.deepEqual(failedIn(status), [feature])
    assert.match(status.features[feature].reason, /other-plugin.*Remove that plugin/)
    assert.equal((await dsh.turn(await dsh.createSession('chatmode'), 'Hi')).reason.kind, 'completed')
  })
}

test('a session of the plugin that Gemini Mode replaces continues', async () => {
  await switchTo('gemini', false, [
    otherPreset(MODES.gemini),
    otherPlugin({ route: { id: ROUTES.gemini, mode: MODES.gemini } }),
  ])
  await dsh.restart()
  const session = await dsh.createSession(MODES.gemini)
  const old = await dsh.turn(session, 'An old question')
  assert.equal(old.message.source.replayState, undefined)

  await switchTo('chat', false)
  await dsh.restart()
  await settled()
  await dsh.turn(session, 'A new one')
  const rounds = `\nUser\nAn old question\nGemini\n${old.text}\nUser\nA new one\nGemini\n<think>\n**Analyzing`
  assert.equal(sent().at(-1).body.prompt.slice(-rounds.length), rounds)
})

test.run()
