import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import { until } from '../../../dev/until.ts'
import { accessibilityFaults, narrowWindow, openSession, openTab, screenshot, startBrowser } from '../../rig/browser.ts'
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
const options = () => dialog.getByRole('listbox').getByRole('option')
const requestSearch = () => dialog.getByRole('searchbox', { name: 'Search this request' })
const sessionSearch = () => dialog.getByRole('searchbox', { name: 'Search the session' })
const requestPanel = () => dialog.locator('.pl-preview-panel')
const answer = () => dialog.getByRole('region', { name: 'Answer' })
const listed = async () =>
  (await options().allTextContents()).map((text) => /Turn \d+, step \d+(, attempt \d)?/.exec(text)?.[0])
const rowWith = (text) => requestPanel().locator('.pl-preview-row').filter({ hasText: text })
const clipboard = () => page.evaluate(() => navigator.clipboard.readText())

async function choose(position, name) {
  await options().nth(position).click()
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
    const list = range?.startContainer.parentElement.closest('.pl-preview-rows')?.getBoundingClientRect()
    const box = range?.getBoundingClientRect()
    return list && box.top >= list.top && box.bottom <= list.bottom && range.toString()
  })

async function isInView(locator) {
  const [box, list] = [await locator.boundingBox(), await requestPanel().locator('.pl-preview-rows').boundingBox()]
  return box.y >= list.y - 1 && box.y < list.y + list.height
}

const isOnScreen = (locator) =>
  locator.evaluateAll(([element]) => {
    const { top, height } = element?.getBoundingClientRect() ?? {}
    return height > 0 && element.checkVisibility() && top > 0 && top < innerHeight - 150
  })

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
  await requestPanel().locator('.pl-preview-rows').press('End')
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
  assert.equal(await options().count(), sent.length + 1)

  const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement)
  await button('Download JSON').press('Tab')
  assert.ok(await hasFocus(button('Close')))
  await page.keyboard.press('Shift+Tab')
  assert.ok(await hasFocus(button('Download JSON')))
  await page.keyboard.press('Control+f')
  assert.ok(await hasFocus(requestSearch()))
  await dialog.getByRole('tab', { name: 'Request' }).press('ArrowLeft')
  await dialog.getByRole('tabpanel', { name: 'Also sent' }).waitFor()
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
  await requestSearch().fill('AN AI AGENT POWERED BY')
  await until(async () => (await visibleMatch()) === 'an AI agent powered by')
  await requestSearch().fill('$(touch pwned)')
  await until(async () => (await visibleMatch()) === '$(touch pwned)')
  await requestSearch().fill('8080')
  await dialog.getByText('1 of 3').waitFor()
  await page.keyboard.press('Shift+Enter')
  await dialog.getByText('3 of 3').waitFor()
  await requestSearch().fill('no such words')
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
  const picker = dialog.getByRole('combobox', { name: 'Layout' })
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

test('the list says what each attempt did under its prompt, and can be filtered', async () => {
  await dialog.getByRole('listbox').press('Home')
  await showsPlace('Turn 1, step 1')
  assert.match(
    await dialog.getByRole('listbox').innerText(),
    /1 Which port do the notes name\?[^]*read \+1\s+notes\.txt[^]*fresh, 0 cached[^]*The port is 8080/,
  )
  assert.match(
    await answer().innerText(),
    /Two things are needed[^]*Let me look[^]*notes\.txt[^]*tool result[^]*The port is 8080/,
  )
  const result = answer().locator('.pl-preview-row', { hasText: 'DEEPSEEK_API_KEY=' })
  const text = await copied(result.getByRole('button', { name: 'Copy' }))
  assert.ok(text.includes('port is 8080') && !text.includes(PLANTED_KEY))
  await screenshot(page, 'preview-answer')

  async function filtered(label, expected) {
    await dialog.getByRole('combobox', { name: 'Filter' }).selectOption({ label })
    await until(async () => `${await listed()}` === `${expected}`, label)
  }
  await filtered('Tool: quiet', ['Turn 1, step 1'])
  await filtered('Prefix breaks', ['Turn 5, step 1', 'Turn 6, step 1, attempt 2'])
  await filtered('Failures', ['Turn 2, step 1', 'Turn 6, step 1'])
  await dialog.getByRole('listbox').press('ArrowDown')
  await showsPlace('Turn 2, step 1')
  await page.keyboard.press('ArrowDown')
  await showsPlace('Turn 6, step 1')
  await dialog.getByRole('combobox', { name: 'Filter' }).selectOption({ label: 'Dearest steps' })
  await until(async () => (await listed()).length === 5 && (await listed())[0] === 'Turn 5, step 1')
})

test('one search covers the session, and says where a text first entered a request', async () => {
  await sessionSearch().fill('the port is 8080')
  await button('First in a request at Turn 1, step 2 (result of read)').click()
  await showsPlace('Turn 1, step 2')
  await until(async () => (await visibleMatch()) === 'The port is 8080')
  await screenshot(page, 'preview-find')
  await sessionSearch().press('Enter')
  await until(() =>
    answer().evaluate((list) =>
      [...CSS.highlights.get('pl-preview-current')].some((range) => list.contains(range.startContainer)),
    ),
  )
  await sessionSearch().fill('Still 8080')
  await button(/^In no request yet/).click()
  await showsPlace('Next request')
  await sessionSearch().fill('no such words')
  await dialog.getByRole('search', { name: 'Search the session' }).getByText('No matches').waitFor()
})

test('the fields that dsh added are shown apart from the prompt', async () => {
  await choose(0, 'Turn 1, step 1')
  await showTab('Also sent')
  assert.match(
    await dialog.getByRole('tabpanel').innerText(),
    /dsh_session_log\s+not part of the prompt\s+Events 0 to \d+, [\d,]+ bytes[^]*dsh_plugin_packages\s+not part of the prompt/,
  )
  await rowWith('"afterSeq": -1').waitFor()
  await screenshot(page, 'preview-extensions')
})

test('one press leads from a step to the same step in the Theater, in Chat and in the preview', async () => {
  const markedStep = (name) => page.locator('.pl-th-attempt', { hasText: name }).locator('mark').waitFor()
  await choose(1, 'Turn 1, step 2')
  await button('Show Turn 1, step 2 in the Theater').click()
  await dialog.waitFor({ state: 'detached' })
  await markedStep(/1.*2/)
  assert.equal(await page.locator('.pl-th-rows').getByText('It stays text.').count(), 0)
  await screenshot(page, 'preview-to-theater')
  await page
    .locator('.pl-th-attempt')
    .first()
    .getByRole('button', { name: /in Chat$/ })
    .click()
  await until(() => isOnScreen(page.locator('[data-chat-flow]').getByText('Let me look.', { exact: true })))
  await screenshot(page, 'preview-to-chat')

  const icons = page.locator('[data-turn-tail="2"]')
  await icons.hover()
  await icons.getByRole('button', { name: 'Show the request of this answer' }).dblclick()
  await showsPlace('Turn 2, step 1, attempt 2')
  await page.keyboard.press('Escape')
  await icons.hover()
  await icons.getByRole('button', { name: 'Show this answer in the Theater' }).click()
  await markedStep(/2.*1.*2/)
  await page.locator('.pl-th-rows').getByText('It stays text.').waitFor()
})

test('Usage shows the billed totals, the marks and the costs, and leads to a step', async () => {
  const { totals, costs } = await get(dsh, 'usage', { sessionId })
  const { input, cached, output } = totals.steps.tokens
  await page.keyboard.press('Escape')
  await page.route('**/promptlab/usage?*', (route) => route.abort(), { times: 1 })
  await openTab(page, 'Usage')
  await page.getByText('The usage cannot be shown').waitFor()
  await page.getByRole('button', { name: 'Try again' }).click()
  const usage = page.getByRole('region', { name: 'Usage' })
  await usage.waitFor()
  const figures = [input, cached, output].map((tokens) => tokens.toLocaleString('en'))
  assert.deepEqual((await usage.getByRole('definition').allTextContents()).slice(0, 3), figures)
  assert.equal(costs.total, input + cached)
  for (const text of [
    'Tool schemas',
    'Results of read',
    'Context injected by runtime-context',
    'Another model or provider',
    'Compaction',
  ]) {
    await usage.getByRole('cell', { name: text, exact: true }).waitFor()
  }
  const chart = usage.getByRole('slider')
  assert.deepEqual(
    await chart.locator('[data-mark]').evaluateAll((marks) => marks.map(({ dataset }) => dataset.mark)),
    ['failure', 'failure', 'compaction', 'break', 'break'],
  )
  assert.deepEqual(await accessibilityFaults(page), [])
  await screenshot(page, 'usage')

  await chart.press('Home')
  await chart.press('ArrowRight')
  await chart.press('Enter')
  await showsPlace('Turn 1, step 2')
  await page.keyboard.press('Escape')
  await usage
    .getByRole('row', { name: /Another model/ })
    .getByRole('button')
    .click()
  await dialog.getByText('model: "deepseek-flash" → "deepseek-v4-pro"').waitFor()
  await page.keyboard.press('Escape')
  await usage
    .getByRole('row', { name: /Read this/ })
    .getByRole('button')
    .click()
  await until(() => isInView(rowWith('Read this.')))
  await page.keyboard.press('Escape')
  await openTab(page, 'Chat')
})

test('Usage follows a running turn', async () => {
  await page.keyboard.press('Escape')
  const running = await dsh.createSession()
  await dsh.turn(running, 'First.')
  await openSession(page, dsh, running)
  await openTab(page, 'Usage')
  const requestsAre = (count) => page.locator(`[role="slider"][aria-valuemax="${count}"]`).waitFor()
  await requestsAre(1)
  const { promise, resolve } = Promise.withResolvers()
  const hold = { after: 1, until: promise }
  dsh.endpoint.script({ when: ({ kind }) => kind === 'chat', text: 'One moment', toolCalls: [{ name: 'quiet' }], hold })
  await dsh.prompt(running, 'Go.')
  await requestsAre(2)
  resolve()
  await requestsAre(3)
  await page.getByText('None: each request started with all of the one before.').waitFor()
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
  await answer().getByText('One moment now').waitFor()
  await answer().getByText('tool result').waitFor()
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
  await requestSearch().fill('needle')
  await until(async () => (await visibleMatch()) === 'NEEDLE')
  await dialog.getByText(/Characters [\d,]+ to [\d,]+ of 5,000,000/).waitFor()
  await requestSearch().fill('Task 250:')
  await until(async () => (await visibleMatch()) === 'Task 250:')
  await requestSearch().fill('')

  await sessionSearch().fill('needle')
  await button(/^First in a request at Turn 1, step 2/).click()
  await until(async () => (await visibleMatch()) === 'NEEDLE')
  await sessionSearch().fill('')
  await until(async () => (await options().count()) > 1)
  await dialog.getByRole('listbox').press('End')
  await showsPlace('Next request')
  await page.keyboard.press('ArrowUp')
  await showsPlace('Turn 500, step 2')

  await button('First change').click()
  await until(() => isInView(dialog.locator('.pl-preview-row', { has: page.getByText('1999', { exact: true }) })))
  await dialog.getByRole('listbox').press('PageUp')
  await showsPlace('Turn 495, step 2')
  await until(() => isInView(dialog.locator('.pl-preview-row', { has: page.getByText('1979', { exact: true }) })))
  assert.ok((await page.locator('.pl *').count()) < 2000)

  const file = JSON.parse((await downloaded()).text)
  assert.equal(file.messages.length, 1979)
  assert.equal(file.messages[2].content[0].text.length, 5_000_000)

  await sessionSearch().fill('Task 470:')
  await button(/^First in a request at Turn 470, step 1/).click()
  await button('Show Turn 470, step 1 in Chat').click()
  await until(() => isOnScreen(page.locator('[data-chat-turn="470"][data-chat-flow-kind="tool-call"]')))
  await openTab(page, 'Usage')
  await page.getByText('Each bar is the tallest of 5 steps').waitFor()
  assert.ok((await page.locator('.pl *').count()) < 2000)
  await screenshot(page, 'usage-huge')
})

test('every tab is accessible, also in Chinese, dark and at 800 px', async () => {
  async function checkTabs(current, name) {
    for (const [position, tab] of (await dialog.getByRole('tab').all()).entries()) {
      await showTab(await tab.textContent())
      assert.deepEqual(await accessibilityFaults(current), [])
      await screenshot(current, `preview-${name}-${position}`)
      for (const box of [dialog, ...(await dialog.getByRole('region').all())]) {
        assert.ok(await box.evaluate((element) => element.scrollWidth <= element.clientWidth))
      }
    }
  }
  await checkTabs(page, 'light')
  const chinese = await browser.newPage(dsh, { locale: 'zh-CN', dark: true })
  dialog = await openPreview(chinese, dsh, sessionId, '请求预览')
  await narrowWindow(chinese)
  await checkTabs(chinese, 'dark-zh')
  await chinese.keyboard.press('Escape')
  await openTab(chinese, '用量')
  const usage = chinese.getByRole('region', { name: '用量' })
  assert.ok(await usage.evaluate((element) => element.scrollWidth <= element.clientWidth))
  assert.deepEqual(await accessibilityFaults(chinese), [])
  await screenshot(chinese, 'usage-dark-zh')
  await chinese.context().close()
})

test('switched off, it leaves no button, dialog or route', async () => {
  await dsh.configure(
    { features: { ...features, preview: false } },
    (status) => status.features.preview.state === 'off',
  )
  await dialog.waitFor({ state: 'detached' })
  assert.equal(await page.locator('.pl-preview-open').count(), 0)
  await page.getByRole('tab', { name: 'Usage' }).waitFor({ state: 'detached' })
  assert.notEqual((await dsh.route(`frame?sessionId=${sessionId}`)).status, 200)
})

test.run()
