import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import { until } from '../../../dev/until.ts'
import { accessibilityFaults, narrowWindow, screenshot, startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { makeLog } from '../../rig/make-log.ts'
import { plantSession } from '../../rig/stored-sessions.ts'
import { eventfulSession, get, MARKUP, openPreview, PLANTED_KEY, QUIET_TOOL } from './support.ts'

const features = { suggest: false }

let dsh, browser, page, dialog, sessionId, sent
test.before(async () => {
  dsh = await startDsh({ config: { features }, patch: QUIET_TOOL })
  ;({ sessionId, sent } = await eventfulSession(dsh))
  browser = await startBrowser()
  page = await browser.newPage(dsh, { width: 1440, height: 900 })
})
test.after(async () => {
  await browser.close()
  await dsh.stop()
})
test.before.each(async () => {
  if (await page.locator('dialog[open]').count()) await page.keyboard.press('Escape')
  dialog = await openPreview(page, dsh, sessionId)
})
test.after.each(() => assert.deepEqual(page.errors, []))

const button = (name) => dialog.getByRole('button', { name, exact: typeof name === 'string' })
const showsPlace = (name) => dialog.locator('.pl-preview-summary strong').getByText(name, { exact: true }).waitFor()
const rowWith = (text) => dialog.locator('.pl-preview-row').filter({ hasText: text })
const clipboard = () => page.evaluate(() => navigator.clipboard.readText())

async function choose(position, name) {
  await dialog.getByRole('option').nth(position).click()
  await showsPlace(name)
}

async function showTab(name) {
  await dialog.getByRole('tab', { name, exact: true }).click()
  await dialog.getByRole('tabpanel', { name }).waitFor()
}

async function copied(target) {
  await page.evaluate(() => navigator.clipboard.writeText(''))
  await target.click()
  return until(clipboard)
}

async function downloaded() {
  const [file] = await Promise.all([page.waitForEvent('download'), button('Download JSON').click()])
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') }
}

/** The text of the current match, once it is within the visible part of the list. */
const visibleMatch = () =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('pl-preview-current') ?? []
    const list = document.querySelector('.pl-preview-rows').getBoundingClientRect()
    const box = range?.getBoundingClientRect()
    return box?.top >= list.top && box.bottom <= list.bottom && range.toString()
  })

async function isInView(locator) {
  const [box, list] = [await locator.boundingBox(), await dialog.locator('.pl-preview-rows').boundingBox()]
  return box.y >= list.y - 1 && box.y < list.y + list.height
}

test('it opens on the latest request: the system prompt folded, then the tools with their parameters', async () => {
  await showsPlace('Turn 6, step 1, attempt 2')
  assert.match(
    await dialog.locator('.pl-preview-summary').innerText(),
    /tokens estimated · [\d,]+ billed[^]*Rebuilt from/,
  )
  const system = dialog.locator('.pl-preview-row').first()
  assert.equal(await system.locator('.pl-preview-text').count(), 0)
  await system.getByRole('button', { expanded: false }).click()
  await until(async () => (await system.locator('.pl-preview-text').textContent()) === sent.at(-1).system)
  await system.getByRole('button', { expanded: true }).click()
  await button(/^bash \(description, command, timeoutMs\?/).click()
  await rowWith('"timeoutMs": {').waitFor()
})

test('messages show roles, sources, reasoning and calls, and markup stays text', async () => {
  await choose(3, 'Turn 2, step 1, attempt 2')
  await button('Messages').click()
  await until(() => isInView(rowWith('Which port do the notes name?')))
  await rowWith(/user\s*injected by runtime-context/).waitFor()
  await rowWith(/assistant.*Reasoning.*Two things are needed/).waitFor()
  await rowWith(/Tool call\s*read\s*call_notes/).waitFor()
  await screenshot(page, 'preview-messages')
  await dialog.locator('.pl-preview-rows').press('End')
  await rowWith(/tool result\s*quiet\s*call_quiet/).waitFor()
  assert.equal(await rowWith('onerror').locator('.pl-preview-text').textContent(), MARKUP)
  assert.equal(await dialog.locator('img, script').count(), 0)
  assert.equal(await page.evaluate(() => globalThis.hacked), undefined)
})

test('the keyboard steps through every attempt, stays in the dialog, and Escape returns it', async () => {
  await page.keyboard.press('ArrowUp')
  await showsPlace('Turn 6, step 1')
  await page.keyboard.press('Home')
  await showsPlace('Turn 1, step 1')
  await page.keyboard.press('End')
  await showsPlace('Next request')
  await dialog.getByText('Not sent: this is the history').waitFor()
  assert.equal(await dialog.getByRole('option').count(), sent.length + 1)

  const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement)
  await button('Download JSON').press('Tab')
  assert.ok(await hasFocus(button('Close')))
  await page.keyboard.press('Shift+Tab')
  assert.ok(await hasFocus(button('Download JSON')))
  await page.keyboard.press('Control+f')
  assert.ok(await hasFocus(dialog.getByRole('searchbox')))
  await dialog.getByRole('tab', { name: 'Request' }).press('ArrowLeft')
  await dialog.getByRole('tabpanel', { name: 'Body' }).waitFor()
  await page.keyboard.press('Escape')
  await dialog.waitFor({ state: 'detached' })
  assert.ok(await hasFocus(page.getByRole('button', { name: 'Request preview' })))

  dialog = await openPreview(page, dsh, sessionId)
  await button('Close').press('Enter')
  await dialog.waitFor({ state: 'detached' })
  assert.ok(await hasFocus(page.getByRole('button', { name: 'Request preview' })))
})

test('search finds text that is folded or off screen', async () => {
  await choose(3, 'Turn 2, step 1, attempt 2')
  await dialog.getByRole('searchbox').fill('AN AI AGENT POWERED BY')
  await until(async () => (await visibleMatch()) === 'an AI agent powered by')
  await dialog.getByRole('searchbox').fill('$(touch pwned)')
  await until(async () => (await visibleMatch()) === '$(touch pwned)')
  await dialog.getByRole('searchbox').fill('8080')
  await dialog.getByText('1 of 3').waitFor()
  await page.keyboard.press('Shift+Enter')
  await dialog.getByText('3 of 3').waitFor()
  await dialog.getByRole('searchbox').fill('no such words')
  await dialog.getByText('No matches').waitFor()
})

test('the steps where the prefix broke are flagged, and each says where', async () => {
  await until(async () => (await dialog.getByRole('img', { name: 'Prefix broke' }).count()) === 2)
  await showTab('What changed')
  await dialog.getByText(/First difference: message 1 \(user\)/).waitFor()
  await rowWith(/removed.*Which port do the notes name/).waitFor()
  await button('Go to the next prefix break').click()
  await dialog.getByText(/First difference: system, after [\d,]+ characters/).waitFor()
  await dialog.getByText('model: "deepseek-flash" → "deepseek-v4-pro"').waitFor()
  assert.match(await dialog.locator('[data-change="added"]').first().innerText(), /deepseek-v4-pro model/)
  await screenshot(page, 'preview-changes')
  await choose(1, 'Turn 1, step 2')
  assert.match(await dialog.locator('.pl-preview-change').innerText(), /Prefix kept[^]*100% ·[^]*billed\)\s+9\d% ·/)
})

test('the tokens tab shows the shares, and leads to the dearest message', async () => {
  await choose(6, 'Turn 5, step 1')
  await showTab('Tokens')
  assert.match(
    await dialog.getByRole('tabpanel').innerText(),
    /of 1,000,000 tokens[^]*System\s+≈[^]*Tools\s+≈[^]*History\s+≈[^]*Tool results\s+≈[^]*Largest tools/,
  )
  await screenshot(page, 'preview-tokens')
  await button(/^\d+ user Read this/).click()
  await dialog.getByRole('tabpanel', { name: 'Request' }).waitFor()
  await until(() => isInView(rowWith('Read this.')))
})

test('the body is shown from its start, in the layout used and in the others', async () => {
  await showTab('Body')
  await choose(5, 'Turn 4, step 1')
  await until(() => isInView(rowWith('"model": "deepseek-flash"')))
  const picker = dialog.getByRole('combobox')
  assert.equal(await picker.locator(':checked').textContent(), 'Messages (used)')
  await picker.selectOption('chat')
  await dialog.getByText('The session did not use this layout').waitFor()
  assert.ok(JSON.parse(await copied(button('Copy body'))).tools[0].function.parameters)
})

test('copies and downloads are masked, until the exact copy is asked for', async () => {
  await choose(1, 'Turn 1, step 2')
  await button('First change').click()
  const part = rowWith('DEEPSEEK_API_KEY=').getByRole('button', { name: 'Copy' })
  const everything = async () => [
    await copied(part),
    await copied(button('Copy body')),
    await copied(button('Copy as curl')),
    (await downloaded()).text,
  ]
  for (const text of await everything()) assert.ok(text.includes('port is 8080') && !text.includes(PLANTED_KEY))
  await dialog.getByRole('checkbox').uncheck()
  for (const text of await everything()) assert.ok(text.includes(PLANTED_KEY))

  const { name, text } = await downloaded()
  const file = JSON.parse(text)
  assert.equal(name, `dsh-request-${sessionId}.json`)
  assert.deepEqual(file.body, sent[1])
  assert.deepEqual([file.config.model, file.system], [sent[1].model, sent[1].system])
  assert.deepEqual(
    file.tools,
    sent[1].tools.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema })),
  )
  assert.deepEqual(
    file.messages.map(({ role }) => role),
    ['user', 'user', 'user', 'assistant', 'tool', 'tool'],
  )
})

test('a failure says why, and can be tried again', async () => {
  await page.route('**/frame-view*', (route) => route.abort(), { times: 1 })
  await button('Previous request').click()
  await dialog.getByText('The request cannot be shown').waitFor()
  await button('Try again').click()
  await showsPlace('Turn 6, step 1')
})

test('it follows a running turn', async () => {
  await page.keyboard.press('Escape')
  const running = await dsh.createSession()
  const { promise, resolve } = Promise.withResolvers()
  const when = ({ kind }) => kind === 'chat'
  dsh.endpoint.script({
    when,
    text: 'One moment now',
    toolCalls: [{ name: 'quiet' }],
    hold: { after: 1, until: promise },
  })
  await dsh.prompt(running, 'Go.')
  await until(async () => (await get(dsh, 'frame', { sessionId: running })).body)
  dialog = await openPreview(page, dsh, running)
  await dialog.locator('.pl-preview-summary').getByText('running').waitFor()
  resolve()
  await dialog.getByRole('option', { name: /Turn 1, step 2/ }).waitFor()
  await dialog
    .locator('.pl-preview-summary')
    .getByText(/\d billed/)
    .waitFor()
  await showsPlace('Turn 1, step 1')
})

test('a huge session keeps the page small, can be searched to its end, and downloads whole', async () => {
  await page.keyboard.press('Escape')
  const huge = await plantSession(dsh, sessionId, 'session-huge', (options) =>
    makeLog({ ...options, messages: 2000, hugeToolResult: 5_000_000 }).replace(
      /("type":"tool\/result".{4000000})[a-z ]{6}/,
      '$1NEEDLE',
    ),
  )
  dialog = await openPreview(page, dsh, huge)
  await dialog.getByRole('searchbox').fill('needle')
  await until(async () => (await visibleMatch()) === 'NEEDLE')
  await dialog.getByText(/Characters [\d,]+ to [\d,]+ of 5,000,000/).waitFor()
  await dialog.getByRole('searchbox').fill('Task 250:')
  await until(async () => (await visibleMatch()) === 'Task 250:')
  await dialog.getByRole('searchbox').fill('')

  await button('First change').click()
  await until(() => isInView(dialog.locator('.pl-preview-row', { has: page.getByText('1999', { exact: true }) })))
  await dialog.getByRole('listbox').press('PageUp')
  await showsPlace('Turn 495, step 2')
  await until(() => isInView(dialog.locator('.pl-preview-row', { has: page.getByText('1979', { exact: true }) })))
  assert.ok((await page.locator('.pl *').count()) < 2000)

  const file = JSON.parse((await downloaded()).text)
  assert.equal(file.messages.length, 1979)
  assert.equal(file.messages[2].content[0].text.length, 5_000_000)
})

test('every tab is accessible, also in Chinese, dark and at 800 px', async () => {
  async function checkTabs(current, name) {
    for (const [position, tab] of (await dialog.getByRole('tab').all()).entries()) {
      await showTab(await tab.textContent())
      assert.deepEqual(await accessibilityFaults(current), [])
      await screenshot(current, `preview-${name}-${position}`)
      for (const box of [dialog, dialog.getByRole('region')]) {
        assert.ok(await box.evaluate((element) => element.scrollWidth <= element.clientWidth))
      }
    }
  }
  await checkTabs(page, 'light')
  const chinese = await browser.newPage(dsh, { locale: 'zh-CN', dark: true })
  dialog = await openPreview(chinese, dsh, sessionId, '请求预览')
  await narrowWindow(chinese)
  await checkTabs(chinese, 'dark-zh')
  await chinese.context().close()
})

test('switched off, it leaves no button, dialog or route', async () => {
  await dsh.configure(
    { features: { ...features, preview: false } },
    (status) => status.features.preview.state === 'off',
  )
  await dialog.waitFor({ state: 'detached' })
  assert.equal(await page.locator('.pl-preview-open').count(), 0)
  assert.notEqual((await dsh.route(`frame?sessionId=${sessionId}`)).status, 200)
})

test.run()
