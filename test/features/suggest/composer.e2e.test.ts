import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { until } from '../../../dev/until.ts'
import {
  accessibilityFaults,
  narrowWindow,
  openSession,
  openSettings,
  screenshot,
  startBrowser,
} from '../../rig/browser.ts'
import { API_KEY, startDsh } from '../../rig/dsh.ts'
import {
  ask,
  callsTo,
  composerOf,
  contextOf,
  isSuggestion,
  nthCall,
  openFresh,
  OUTCOMES_KEY,
  willSuggest,
} from './support.ts'

const TEXT = 'Run the tests, then commit.'
const SHORTCUT = 'Control+Shift+Space'
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
let dsh, browser, page, composer, sessionId, asked

const held = () => {
  const { promise, resolve } = Promise.withResolvers()
  return { reply: { hold: { after: 2, until: promise } }, release: resolve }
}
const lastOutcome = async () => {
  const { action, origin, originalText, finalText } = (await composer.outcomes()).at(-1)
  return [action, origin, originalText, finalText]
}

async function offer(text = TEXT) {
  willSuggest(dsh, text)
  await composer.send('Go on.')
  await composer.ghostIs(text)
}

/** Runs a turn that the page did not send, and waits until the page has drawn its end. */
async function turnElsewhere() {
  const ends = page.locator('[data-chat-flow-kind=turn-tail]')
  const before = await ends.count()
  await dsh.turn(sessionId, 'From elsewhere.')
  await ends.nth(before).waitFor({ state: 'attached' })
  await page.getByRole('button', { name: 'Send message' }).waitFor()
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))
}

const setHidden = (hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, hidden)

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(), startBrowser()])
  page = await browser.newPage(dsh, { width: 1440 })
  page.on('request', (request) => request.url().endsWith('/promptlab/suggest') && asked++)
  composer = composerOf(page)
  await composer.sparkles.waitFor()
})
test.before.each(async () => {
  asked = 0
  sessionId = await openFresh(page, dsh)
  await page.evaluate((key) => localStorage.removeItem(key), OUTCOMES_KEY)
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('offers once after a turn and not on opening; Enter never accepts; Tab does, and Ctrl+Z undoes it', async () => {
  await offer()
  assert.equal([callsTo(dsh).length, await composer.draft()], [1, ''])
  await page.getByRole('status').getByText(`Suggestion: ${TEXT} Press Tab`).waitFor()
  await screenshot(page, 'suggest-ghost')
  assert.equal(await accessibilityFaults(page), [])

  await composer.press('Enter')
  await composer.press('Tab')
  await composer.draftIs(TEXT)
  await composer.press('Control+z')
  await composer.ghostIs(TEXT)
  await composer.press('ArrowRight')
  await composer.draftIs(TEXT)
  await composer.replace('')
  await page.getByRole('button', { name: 'Accept the suggestion' }).click()
  await page.keyboard.type('!')
  await composer.draftIs(`${TEXT}!`)
  assert.is((await dsh.events(sessionId)).filter(({ type }) => type === 'turn/start').length, 2)
  assert.equal([callsTo(dsh).length, (await composer.outcomes()).length], [1, 1])
})

test('Ctrl or Alt with Right accepts a word, in Chinese too', async () => {
  await offer('Now 运行测试 again')
  for (const [key, draft] of [
    ['Control', 'Now'],
    ['Alt', 'Now 运行'],
    ['Control', 'Now 运行测试'],
  ]) {
    await composer.press(`${key}+ArrowRight`)
    await composer.draftIs(draft)
  }
  await composer.press('ArrowLeft')
  await composer.press('ArrowRight')
  await composer.ghostIs(' again')
})

test('typing hides it, clearing brings it back, and Escape dismisses it for the turn', async () => {
  await offer()
  await page.keyboard.type('R')
  await composer.ghostIs('')
  await composer.press('Backspace')
  await composer.ghostIs(TEXT)
  await composer.press('Escape')
  await page.keyboard.type('x')
  await composer.press('Backspace')
  await composer.press('Tab')
  assert.equal([await composer.ghost.count(), await composer.draft()], [0, ''])
  assert.not.ok(await composer.editor.evaluate((editor) => editor === document.activeElement))
  await offer('The next one.')
})

test('no key is taken during IME composition', async () => {
  await offer()
  const isTaken = (init) =>
    composer.editor.evaluate(
      (editor, init) =>
        !editor.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...init })),
      init,
    )
  assert.not.ok(await isTaken({ key: 'Tab', isComposing: true }))
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 })
  await composer.ghostIs('')
  assert.not.ok(await isTaken({ key: ' ', code: 'Space', ctrlKey: true, shiftKey: true }))
  await devtools.send('Input.insertText', { text: '你' })
  await composer.draftIs('你')
})

test('waits while there is text, an attachment, plan mode or no one looking', async () => {
  const attach = () =>
    composer.editor.evaluate((editor, pixel) => {
      const clipboardData = new DataTransfer()
      const bytes = Uint8Array.from(atob(pixel), (character) => character.charCodeAt(0))
      clipboardData.items.add(new File([bytes], 'dot.png', { type: 'image/png' }))
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    }, PIXEL)
  const planMode = page.getByRole('button', { name: 'Plan mode on' })
  const obstacles = [
    [() => composer.replace('Typing'), () => composer.replace('')],
    [attach, () => page.getByRole('button', { name: /^Remove/ }).click()],
    [() => composer.send('/plan ').then(() => planMode.waitFor()), () => planMode.click()],
    [() => setHidden(true), () => setHidden(false)],
  ]
  for (const [index, [raise, remove]] of obstacles.entries()) {
    await raise()
    asked = 0
    willSuggest(dsh, `After obstacle ${index}`)
    await turnElsewhere()
    assert.equal([asked, callsTo(dsh).length, await composer.ghost.count()], [0, index, 0])
    await remove()
    await composer.ghostIs(`After obstacle ${index}`)
  }
})

test('queued turns get one suggestion, at their end', async () => {
  const { reply, release } = held()
  dsh.endpoint.script({ text: 'A slow first reply', ...reply })
  willSuggest(dsh, TEXT)
  await composer.send('One')
  await composer.draftIs('')
  await composer.send('Two')
  await composer.draftIs('')
  release()
  await composer.ghostIs(TEXT)
  assert.equal([callsTo(dsh).length, contextOf(callsTo(dsh)[0]).current.turns.at(-2).text], [1, 'Two'])
})

test('a newer turn retires the ghost and aborts its request, also one that ran in the background', async () => {
  willSuggest(dsh, 'Stale and unfinished', held().reply)
  await composer.send('Go on.')
  const stale = await nthCall(dsh, 1)
  willSuggest(dsh, 'Second')
  await dsh.turn(sessionId, 'Quick.')
  await composer.ghostIs('Second')
  assert.ok(stale.closedEarly)

  await openFresh(page, dsh)
  await dsh.turn(sessionId, 'While away.')
  willSuggest(dsh, 'Third')
  await openSession(page, dsh, sessionId)
  await composer.ghostIs('Third')
})

test('a Gemini session gets none, from the page or from the host', async () => {
  const gemini = await dsh.createSession('completion-gemini')
  await dsh.turn(gemini, 'Hello.')
  await openSession(page, dsh, gemini)
  await composer.sparkles.waitFor({ state: 'detached' })
  await dsh.turn(gemini, 'Again.')
  for (const trigger of ['automatic', 'explicit']) assert.is((await ask(dsh, gemini, { trigger })).reason, 'excluded')
  assert.equal([asked, callsTo(dsh)], [0, []])
})

test('two tabs cost one call', async () => {
  const other = await browser.newPage(dsh, { context: page.context() })
  await openSession(other, dsh, sessionId)
  await composerOf(other).sparkles.waitFor()
  await offer()
  await composerOf(other).ghostIs(TEXT)
  assert.is(callsTo(dsh).length, 1)
  await other.close()
})

test('what is accepted is what was shown: all lines, no hidden characters, markup as text', async () => {
  const shown = `<img src=x onerror="throw 1"> ${'and a long line '.repeat(12)}\nsecond line`.replace(' \n', '\n')
  willSuggest(dsh, shown.replace('\n', '\u202e\u0007\n\n\n\n'))
  await composer.send('Go on.')
  await composer.ghostIs(shown)
  const [ghost, viewport] = [
    await composer.ghost.boundingBox(),
    await page.locator('[data-input-scroll]').boundingBox(),
  ]
  assert.ok(ghost.height > 60 && ghost.y + ghost.height <= viewport.y + viewport.height + 1)
  await composer.press('Tab')
  await composer.draftIs(shown)
})

test('a card stands in when the text is too tall, or the composer is not recognised', async () => {
  const card = page.getByRole('region', { name: 'Suggestion' })
  willSuggest(dsh, Array.from({ length: 16 }, (_, line) => `Line ${line}`).join('\n'))
  await composer.send('Go on.')
  await card.getByRole('button', { name: 'Dismiss' }).click()
  await card.waitFor({ state: 'detached' })

  await page.locator('[data-input-scroll]').evaluate((element) => element.removeAttribute('data-input-scroll'))
  willSuggest(dsh, TEXT)
  await composer.send('Go on.')
  await card.getByText(TEXT).waitFor()
  await screenshot(page, 'suggest-card')
  assert.equal(await accessibilityFaults(page), [])
  await card.getByRole('button', { name: 'Use' }).click()
  await composer.draftIs(TEXT)
  await page.reload()
})

test('Escape dismisses the card from the composer, from the card itself, and with nothing in focus', async () => {
  const card = page.getByRole('region', { name: 'Suggestion' })
  const places = [
    () => composer.editor.focus(),
    () => card.getByRole('button', { name: 'Use' }).focus(),
    () => composer.editor.blur(),
  ]
  for (const [index, focus] of places.entries()) {
    const text = `Card ${index}${'\nAnother line'.repeat(16)}`
    willSuggest(dsh, text)
    await composer.send('Go on.')
    await card.getByText(`Card ${index}`).waitFor()
    await focus()
    await composer.press('Escape')
    await card.waitFor({ state: 'detached' })
    assert.equal(await lastOutcome(), ['cycled', 'suggestion-exact', text, undefined])
  }
})

test('the ghost stands beside the accepted words in any mix of directions', async () => {
  /** Where the hidden copy of the draft is, where the ghost is, and where the draft itself is. */
  const measure = () =>
    composer.editor.evaluate((editor) => {
      const spanOf = (node) => {
        const range = document.createRange()
        range.selectNodeContents(node)
        const { left, right } = range.getBoundingClientRect()
        return [Math.round(left), Math.round(right)]
      }
      const [taken, ghost] = ['taken', 'text'].map((part) => spanOf(document.querySelector(`.pl-ghost-${part}`)))
      // A textarea's text cannot be measured. It starts at the left padding.
      const start = Math.round(editor.getBoundingClientRect().left + parseFloat(getComputedStyle(editor).paddingLeft))
      const draft = editor.firstElementChild
        ? spanOf(editor.querySelector('span'))
        : [start, start + taken[1] - taken[0]]
      return { taken, ghost, draft }
    })
  for (const text of ['Run הבדיקות שוב now', 'npm ثم شغّل الاختبارات', '1. הרץ את npm test', 'הרץ את npm test שוב.']) {
    await offer(text)
    for (let word = 1; word <= 2; word++) {
      const words = text.split(' ')
      await composer.press('Control+ArrowRight')
      await composer.draftIs(words.slice(0, word).join(' '))
      await composer.ghostIs(` ${words.slice(word).join(' ')}`)
      const { taken, ghost, draft } = await measure()
      const where = JSON.stringify({ text, taken, ghost, draft })
      assert.ok(Math.abs(taken[0] - draft[0]) <= 1, where)
      assert.ok(ghost[0] >= draft[1] - 1 || ghost[1] <= draft[0] + 1, where)
    }
  }
  await screenshot(page, 'suggest-ghost-rtl')
})

test('the button asks afresh during an automatic request, builds on the draft, and can be undone', async () => {
  willSuggest(dsh, 'Automatic and slow', held().reply)
  await composer.send('Go on.')
  await nthCall(dsh, 1)
  await composer.replace('Now add')
  willSuggest(dsh, 'Now add a test.')
  await composer.sparkles.click()
  await composer.draftIs('Now add a test.')
  await composer.press('Control+z')
  await composer.draftIs('Now add')
  await composer.press('Control+Shift+z')

  for (let round = 1; round <= 11; round++) {
    willSuggest(dsh, `Now add idea ${round}.`)
    await composer.press(SHORTCUT)
    await composer.draftIs(`Now add idea ${round}.`)
  }
  const { current, currentCycleSkipped } = contextOf(callsTo(dsh).at(-1))
  assert.equal(
    [current.draft, currentCycleSkipped.length, currentCycleSkipped.at(-1)],
    ['Now add', 10, 'Now add idea 10.'],
  )
})

test('indented code is kept byte for byte when the model rewords it, also after a reload', async () => {
  const draft = 'fix this\n    if (a) {\n\t\tb()\n    }'
  await composer.editor.click()
  for (const [index, line] of draft.split('\n').entries()) {
    if (index > 0) await composer.press('Shift+Enter')
    await page.keyboard.insertText(line)
  }
  await composer.draftIs(draft)
  for (const added of ['Then test it.', 'Explain the cause.']) {
    willSuggest(dsh, `Please fix this code:\nif (a) {\nb()\n}\n${added}`)
    await composer.press(SHORTCUT)
    await composer.draftIs(`${draft}\n${added}`)
  }
  await page.reload()
  await composer.draftIs(`${draft}\nExplain the cause.`)
})

test('a reference to a session stays one, however often the model rewords the draft', async () => {
  const other = await dsh.createSession()
  await dsh.turn(other, 'Hello.')
  await dsh.rpc('session.rename', { sessionId: other, title: 'Parser notes' })
  await composer.editor.pressSequentially('compare with @Parser')
  const option = page.getByRole('option', { name: /Parser notes/ })
  const chips = page.locator('[data-composer-card] :is([data-composer-chip], [data-decoration=chip])')
  // The menu is drawn anew for each letter, and a click on an outdated one does nothing.
  await until(async () => {
    if (await option.isVisible()) await option.click({ timeout: 2000 }).catch(() => {})
    return chips.count()
  }, 'the chip')
  // A chip is not editable, and would be taken for a second editor.
  const shown = () => composer.editor.first().evaluate((editor) => editor.value ?? editor.textContent)
  const draft = await shown()
  for (const added of ['and list the gaps.', 'then sum up.']) {
    const reword = (request) => contextOf(request).current.draft.replace('compare', 'Please compare') + added
    const answer = (request) => ({ text: JSON.stringify({ candidate: reword(request) }) })
    dsh.endpoint.script(Object.assign(answer, { when: isSuggestion }))
    await composer.press(SHORTCUT)
    await until(async () => (await shown()) === draft + added, `the draft to end in "${added}"`)
    assert.is(await chips.count(), 1)
  }
})

test('what was typed meanwhile is never overwritten', async () => {
  const { reply, release } = held()
  willSuggest(dsh, 'Too late', reply)
  await composer.sparkles.click()
  await nthCall(dsh, 1)
  await page.keyboard.type('Mine')
  release()
  await composer.problem.getByText('your draft was kept').waitFor()
  await composer.draftIs('Mine')
})

test('an automatic failure is quiet, and an explicit one shows on the button', async () => {
  willSuggest(dsh, '', { status: 429, times: 2 })
  const failed = page.waitForResponse(/promptlab\/suggest$/)
  await composer.send('Go on.')
  assert.is((await (await failed).json()).reason, 'model-failed')
  assert.is(await composer.problem.count(), 0)
  await composer.press(SHORTCUT)
  await composer.problem.getByText('RATE_LIMIT').waitFor()
  const wide = page.viewportSize()
  await narrowWindow(page)
  await screenshot(page, 'suggest-failure')
  assert.equal(await accessibilityFaults(page), [])
  const covered = await composer.problem.evaluate((alert) => {
    const { left, right, top, bottom } = alert.getBoundingClientRect()
    return [...document.querySelectorAll('[data-composer-seat] :is(button, textarea, [contenteditable])')]
      .map((control) => control.getBoundingClientRect())
      .filter((box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top).length
  })
  assert.is(covered, 0)
  await composer.press('Escape')
  await composer.problem.waitFor({ state: 'detached' })
  await page.setViewportSize(wide)
})

test('a suggestion counts once it is sent, and outcomes are stored masked', async () => {
  async function sendAndAwait(next) {
    willSuggest(dsh, next)
    await composer.press('Enter')
    await composer.ghostIs(next)
  }
  await offer()
  await composer.press('Tab')
  await sendAndAwait('Push it.')
  assert.equal(await lastOutcome(), ['submitted', 'suggestion-exact', TEXT, TEXT])

  await composer.press('Tab')
  await page.keyboard.insertText(` Use ${API_KEY}`)
  await sendAndAwait('Tag it.')
  assert.equal(await lastOutcome(), ['submitted', 'suggestion-edited', 'Push it.', 'Push it. Use [REDACTED_SECRET]'])

  await composer.press('Tab')
  await page.keyboard.insertText(' Abandoned')
  willSuggest(dsh, 'Release it.')
  await composer.press(SHORTCUT)
  await composer.draftIs('Tag it. Abandoned\nRelease it.')
  assert.equal(await lastOutcome(), ['cycled', 'suggestion-edited', 'Tag it.', undefined])

  await composer.replace('Something else')
  await sendAndAwait('Done.')
  assert.equal(contextOf(callsTo(dsh).at(-1)).currentSessionFeedback, {
    manualPrompts: ['Go on.', 'Something else'],
    editedSuggestions: [{ suggested: 'Push it.', sent: 'Push it. Use [REDACTED_SECRET]' }],
    acceptedExact: [TEXT],
    rejectedSuggestions: ['Tag it.'],
  })
})

test("the replaced plugin's outcomes are used, and damaged or full storage breaks nothing", async () => {
  const store = (value) => page.evaluate(([key, text]) => localStorage.setItem(key, text), [OUTCOMES_KEY, value])
  const feedback = () => contextOf(callsTo(dsh).at(-1)).currentSessionFeedback
  await store(
    JSON.stringify([7, { sessionId, action: 'cycled', origin: 'suggestion-exact', originalText: 'Old', at: 5 }]),
  )
  await offer('One')
  assert.equal(feedback().rejectedSuggestions, ['Old'])
  await store('[{"sessionId')
  await offer('Two')

  await page.evaluate(() => {
    for (let size = 2 ** 22, count = 0; size >= 1;) {
      try {
        localStorage.setItem(`filler${count++}`, 'x'.repeat(size))
      } catch {
        size >>= 1
      }
    }
  })
  await composer.press('Tab')
  willSuggest(dsh, 'Three')
  await composer.press('Enter')
  await composer.ghostIs('Three')
  assert.equal(feedback().acceptedExact, ['Two'])
  assert.is((await composer.outcomes()).length, 1)
  await page.evaluate(() => localStorage.clear())
  await page.reload()
})

test('Settings shows the figures, forgets, and switches automatic off for good', async () => {
  await offer()
  await composer.press('Tab')
  await composer.press('Enter')
  await nthCall(dsh, 2)
  await openSettings(page)
  const block = page.locator('.pl-suggest-settings')
  await block.getByText(/^\d+ ms$/).waitFor()
  assert.match(await block.innerText(), /100%\s+1 of 1 sent[^]*Tokens spent\s+[\d,]+\s[^]*What is sent/)
  await block.getByRole('button').scrollIntoViewIfNeeded()
  await screenshot(page, 'suggest-settings')
  assert.equal(await accessibilityFaults(page), [])

  async function forgetAtTheEdge(result) {
    const button = block.getByRole('button', { name: 'Forget my history' })
    await button.evaluate((element) => element.scrollIntoView({ block: 'end' }))
    await button.click()
    const shownPart = (element) =>
      new Promise((resolve) => new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(element))
    assert.ok((await result.evaluate(shownPart)) > 0.99)
  }
  await page.route('**/suggest-forget', (route) => route.abort(), { times: 1 })
  await forgetAtTheEdge(block.getByRole('alert'))
  await screenshot(page, 'suggest-forget-failed')
  await forgetAtTheEdge(block.getByText('Forgotten.'))
  assert.equal(await composer.outcomes(), [])
  await block.getByRole('switch').click()
  await block.getByRole('switch', { checked: false }).waitFor()

  await page.reload()
  asked = 0
  await openSession(page, dsh, sessionId)
  await composer.sparkles.waitFor()
  await turnElsewhere()
  assert.equal([asked, callsTo(dsh).length], [0, 2])
  willSuggest(dsh, 'Still on request.')
  await composer.sparkles.click()
  await composer.draftIs('Still on request.')
  assert.is(contextOf(callsTo(dsh).at(-1)).current.turns.length, 2)
  await dsh.route('suggest-automatic', { automatic: true })
})

test('follows a configured shortcut, in Chinese and in the dark at 800 px', async () => {
  await dsh.configure({ suggest: { shortcut: 'Alt+J' } }, ({ features }) => features.suggest.view?.shortcut === 'Alt+J')
  await dsh.turn(sessionId, '请修复失败的测试。')
  const chinese = await browser.newPage(dsh, { locale: 'zh-CN', dark: true, width: 1280 })
  await openSession(chinese, dsh, sessionId)
  await narrowWindow(chinese)
  const { ghostIs, draftIs, press, send, sparkles } = composerOf(chinese)
  await until(async () => (await sparkles.getAttribute('title')) === '建议下一条消息 (Alt+J)')
  willSuggest(dsh, '请运行全部测试，并告诉我还有哪些失败。')
  await send('继续')
  await ghostIs('请运行全部测试，并告诉我还有哪些失败。')
  await screenshot(chinese, 'suggest-ghost-zh-dark')
  assert.equal(await accessibilityFaults(chinese), [])
  willSuggest(dsh, '提交吧。')
  await press('Alt+j')
  await draftIs('提交吧。')
  await chinese.setViewportSize({ width: 1280, height: 700 })
  await openSettings(chinese)
  await narrowWindow(chinese)
  await chinese.getByRole('button', { name: '忘记我的历史' }).scrollIntoViewIfNeeded()
  await screenshot(chinese, 'suggest-settings-zh-dark')
  assert.equal([await accessibilityFaults(chinese), chinese.errors], [[], []])
})

test.run()
