import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { scratch } from '../../../dev/paths.ts'
import { PLAYGROUND, postRun } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { accessibilityFaults, openSession, openTab, pickMode, screenshot, startBrowser } from '../../rig/browser.ts'
import { COMPOSER, composerText } from '../../rig/composer.ts'
import { startDsh } from '../../rig/dsh.ts'
import {
  button,
  completionRequests,
  documentText,
  expectDocument,
  hoverShaded,
  openEditor,
  runEnded,
  shadedStretches,
} from '../../rig/playground.ts'

let dsh, browser, page
const lastBody = () => completionRequests(dsh).at(-1).body
const token = (text, probability, ...others) => ({
  text,
  logprob: Math.log(probability),
  top: [[text, Math.log(probability)], ...others.map(([other, share]) => [other, Math.log(share)])],
})
const STORY = [
  token(' quick', 0.7, [' slow', 0.2]),
  token(' brown', 0.01, [' red', 0.5]),
  token(' fox', 0.1, ['<b>', 0.4]),
]
const LONG = { maxTokens: 4096 }
const shades = async () => (await shadedStretches(page)).map(({ shade, text }) => shade + text)
const expectShades = (expected) =>
  until(async () => String(await shades()) === String(expected)).catch(async () =>
    assert.equal(await shades(), expected),
  )

async function startWith(prompt, tokens = STORY, settings = {}) {
  dsh.endpoint.script({ text: tokens })
  const sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, prompt, settings)
  const { text } = await dsh.turnEnd(sessionId, 1)
  await openEditor(page, dsh, sessionId)
  await expectDocument(page, prompt + text)
  await page.locator('.cm-content').press('Control+End')
  return sessionId
}

async function run(reply, expected, start = () => page.keyboard.press('Control+Enter')) {
  dsh.endpoint.script(reply)
  await start()
  await expectDocument(page, expected)
  await runEnded(page, reply.finish)
}

test.before(async () => {
  dsh = await startDsh({
    config: ({ url }) => ({ completion: { endpoints: { local: { baseUrl: `${url}/v1/`, model: 'small' } } } }),
  })
  browser = await startBrowser()
  page = await browser.newPage(dsh)
})
test.before.each(() => dsh.endpoint.reset())
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('the first prompt is written exactly, survives the pickers, and lands in the Completion tab', async () => {
  const composer = page.locator(COMPOSER)
  await composer.fill('  /Once')
  await pickMode(page, 'Standard mode', /Playground/)
  await expectDocument(page, '  /Once')
  assert.not(await composer.isVisible())
  await page.locator('.cm-content').press('Control+End')
  await page.keyboard.type(' upon\n a ')
  await pickMode(page, /Playground/, /^Standard/)
  assert.is(await composerText(page), '  /Once upon\n a ')

  await pickMode(page, 'Standard mode', /Playground/)
  const { workspace } = await dsh.rpc('workspace.create', { path: scratch() })
  await page.getByRole('button', { name: 'Choose workspace' }).click()
  await page.getByRole('menuitem', { name: workspace.title }).click()
  await page.getByRole('button', { name: 'Choose workspace' }).getByText(workspace.title).waitFor()
  await pickMode(page, 'Standard mode', /Playground/)
  await expectDocument(page, '  /Once upon\n a ')
  assert.equal(await accessibilityFaults(page), [])

  await run({ text: 'time' }, '  /Once upon\n a time', () => button(page, 'Run').click())
  assert.is(lastBody().prompt, '  /Once upon\n a ')
  assert.is(await page.getByRole('tab', { selected: true }).textContent(), 'Completion')
  assert.not(await composer.isVisible())
  await dsh.rpc('workspace.delete', { workspaceId: workspace.workspaceId })
})

test('other tabs show the bar and one turn a run, and other sessions show nothing of ours', async () => {
  await startWith('The')
  await run({ text: ' ran', finish: 'length' }, 'The quick brown fox ran')
  assert.match(
    await page.locator('.pl-status-line').textContent(),
    /Reached max_tokens.*deepseek-flash @ 127\.0\.0\.1:\d+.*in \(\d+ cached\).*1 out.*first token/,
  )
  await openTab(page, 'Chat')
  await button(page, 'Open the editor').waitFor()
  assert.is(await page.locator('[data-chat-flow-kind=user]').count(), 2)
  assert.not.match(await page.locator('[data-slot="conversation.view"]').innerText(), /continue/i)
  await button(page, 'Open the editor').click()
  await expectDocument(page, 'The quick brown fox ran')

  const ordinary = await dsh.createSession()
  await dsh.turn(ordinary, 'hello')
  await openSession(page, dsh, ordinary)
  await page.locator(COMPOSER).waitFor()
  assert.equal(await page.getByRole('tab').allTextContents(), ['Chat', 'Trajectory', 'Theater', 'Usage'])
})

test('the controls reach the endpoint and are remembered', async () => {
  const sessionId = await startWith('The')
  await page.getByLabel('Endpoint').selectOption('local')
  const values = { max_tokens: '12', temperature: '0.5', top_p: '0.9', Candidates: '3' }
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value)
  for (const stop of ['\\n\\t', '', '\\\\n\\d']) {
    await button(page, 'Add a stop sequence').click()
    await page.keyboard.type(stop)
  }
  await run({ text: '!' }, 'The quick brown fox!', () => button(page, 'Run').click())
  const { model, max_tokens, temperature, top_p, logprobs, stop } = lastBody()
  assert.equal([model, max_tokens, temperature, top_p, logprobs, stop], ['small', 12, 0.5, 0.9, 3, ['\n\t', '\\n\\d']])

  await page.reload()
  await page.locator('.cm-content').waitFor()
  for (const [label, value] of Object.entries(values))
    assert.is(await page.getByLabel(label, { exact: true }).inputValue(), value)
  await dsh.turn(sessionId, 'from elsewhere')
  assert.equal([lastBody().model, lastBody().max_tokens], ['small', 12])

  await page.getByLabel('max_tokens').fill('5000')
  await button(page, 'Run').click()
  await page.getByRole('alert').getByText('A whole number from 1 to 4096').waitFor()
  assert.is(completionRequests(dsh).length, 3)
})

test('a fork stays on the endpoint of its last run, and an emptied document stays empty', async () => {
  const parent = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, parent, 'Private', { endpoint: 'local', maxTokens: 3 })
  const { text } = await dsh.turnEnd(parent, 1)
  const fork = async () => (await dsh.rpc('session.fork', { sessionId: parent })).sessionId
  await dsh.turn(await fork(), 'from elsewhere')
  await openEditor(page, dsh, await fork())
  await expectDocument(page, `Private${text}`)
  await run({ text: '!' }, `Private${text}!`, () => button(page, 'Run').click())
  assert.equal(
    completionRequests(dsh).map(({ body }) => `${body.model} ${body.max_tokens}`),
    Array(3).fill('small 3'),
  )

  for (const key of ['Control+a', 'Delete']) await page.locator('.cm-content').press(key)
  await page.reload()
  await page.locator('.pl-node').nth(1).waitFor()
  await page.locator('.cm-content').pressSequentially('fresh', { delay: 100 })
  await expectDocument(page, 'fresh')
})

test('shading stays on its tokens through edits, undo and zoom, and can be switched off', async () => {
  await startWith('The')
  await expectShades(['0 quick', '4 brown', '2 fox'])
  await page.keyboard.press('Control+Home')
  await page.keyboard.type('🦊 ')
  await expectShades(['0 quick', '4 brown', '2 fox'])
  await page.keyboard.press('Control+End')
  for (let step = 0; step < 6; step++) await page.keyboard.press('ArrowLeft')
  await page.keyboard.press('Backspace')
  await expectShades(['0 quick', '2 fox'])
  await page.keyboard.press('Control+z')
  await expectShades(['0 quick', '4 brown', '2 fox'])
  await page.evaluate(() => (document.body.style.zoom = 3))
  await expectShades(['0 quick', '4 brown', '2 fox'])
  await page.evaluate(() => (document.body.style.zoom = ''))
  await button(page, 'Probabilities').click()
  await expectShades([])
  await button(page, 'Probabilities').click()
  await expectShades(['0 quick', '4 brown', '2 fox'])
})

test('choosing an alternative branches, by mouse and by keyboard', async () => {
  await startWith('The')
  await hoverShaded(page, ({ text }) => text === ' brown')
  assert.equal(await page.locator('.pl-alternatives .pl-bar').allTextContents(), [
    '␣red50.0%',
    '␣brown1.0%',
    'all others49.0%',
  ])
  await screenshot(page, 'completion-alternatives')
  assert.equal(await accessibilityFaults(page), [])
  await run({ text: [token(' hen', 0.3, ['<b>', 0.2])] }, 'The quick red hen', () =>
    page.getByRole('option', { name: /red/ }).click(),
  )
  assert.is(lastBody().prompt, 'The quick red')
  await expectShades(['0 quick', '1 red hen'])

  await page.keyboard.press('Alt+ArrowDown')
  await page.keyboard.press('ArrowDown')
  await run({ text: '!' }, 'The quick red<b>!', () => page.keyboard.press('Enter'))
  assert.is(await page.locator('.pl-bench b:not(.pl-node > b)').count(), 0)
})

test('a token made of byte fragments is never split, and its neighbour keeps its probability', async () => {
  const fragments = [
    { text: '', token: '\\xf0\\x9f', logprob: -0.1 },
    { text: '🦊', token: '\\xa6\\x8a', logprob: -0.1 },
  ]
  await startWith('x', [token('a', 0.1), ...fragments, token('b', 0.01, ['c', 0.5])])
  await expectShades(['2a', '0🦊', '4b'])
  await page.keyboard.press('Alt+ArrowDown')
  await page.keyboard.press('ArrowUp')
  await run({ text: '.' }, 'xa🦊c.', () => page.keyboard.press('Enter'))
})

test('it fills in the middle, regenerates, and undoes a run in one step', async () => {
  await startWith('The')
  await page.keyboard.press('Control+Home')
  for (let step = 0; step < 3; step++) await page.keyboard.press('ArrowRight')
  await run({ text: [' very', ' very'], paceMs: 600 }, 'The very very quick brown fox', () =>
    page.keyboard.press('Control+Shift+Enter'),
  )
  assert.equal([lastBody().prompt, lastBody().suffix], ['The', ' quick brown fox'])
  await button(page, 'Undo').click()
  await expectDocument(page, 'The quick brown fox')
  await button(page, 'Redo').click()
  await expectDocument(page, 'The very very quick brown fox')
  await run({ text: ' rather' }, 'The rather quick brown fox', () => button(page, 'Regenerate').click())
  assert.equal([lastBody().prompt, lastBody().suffix], ['The', ' quick brown fox'])
  assert.equal(await page.locator('.pl-node').evaluateAll((rows) => rows.map((row) => row.ariaLevel)), ['1', '2', '2'])

  await button(page, 'Find').click()
  await page.keyboard.type('brown')
  assert.is(await page.locator('.cm-searchMatch').first().textContent(), 'brown')
})

test('samples stream side by side, and any of them can be the document', async () => {
  await startWith('The')
  const gate = Promise.withResolvers()
  dsh.endpoint.script(
    ...['A', 'B'].map((letter) => ({ text: [` ${letter}`, ' end'], hold: { after: 1, until: gate.promise } })),
    { status: 400, message: 'no room' },
  )
  await page.getByLabel('Samples', { exact: true }).fill('3')
  await button(page, 'Run').click()
  const texts = page.locator('.pl-sample-text')
  await until(async () => (await texts.allTextContents()).filter(Boolean).length === 3)
  const other = (await documentText(page)).endsWith('A') ? 'B' : 'A'
  await texts.getByText(other, { exact: true }).click()
  await expectDocument(page, `The quick brown fox ${other}`)
  gate.resolve()
  await expectDocument(page, `The quick brown fox ${other} end`)
  await runEnded(page)
  assert.match(await page.locator('.pl-sample', { hasText: 'Failed' }).textContent(), 'no room')
  await screenshot(page, 'completion-samples')
  assert.equal(await accessibilityFaults(page), [])
})

test('the tree is walked by keyboard, and switching loses nothing that was typed', async () => {
  await startWith('The')
  await run({ text: ' ran' }, 'The quick brown fox ran')
  await page.keyboard.type(' and I typed this')
  const tree = page.getByRole('tree', { name: 'Branches' })
  await tree.press('ArrowLeft')
  assert.match(await page.locator('.pl-node-details').textContent(), /Run 1 .*max_tokens.8/)
  assert.match(await page.locator('.pl-node').first().textContent(), '8.9%')
  await tree.press('Enter')
  await expectDocument(page, 'The quick brown fox')
  await page.locator('.pl-node').nth(1).click()
  await expectDocument(page, 'The quick brown fox ran')
  // The list comes by the feed, which can be later than the move.
  await page.locator('.pl-set-aside li').first().waitFor()
  assert.is(await page.locator('.pl-set-aside li').count(), 1)
  await page.getByTitle('Put this text back in the editor').click()
  await expectDocument(page, 'The quick brown fox ran and I typed this')
  await button(page, 'Discard').click()
  await button(page, 'Discard for good?').click()
  await page.locator('.pl-set-aside').waitFor({ state: 'detached' })

  const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Export the tree as JSON').click()])
  const { runs } = JSON.parse(readFileSync(await file.path(), 'utf8'))
  assert.equal(
    runs.map(({ parent, prompt, samples }) => [parent, prompt, samples[0].text]),
    [
      [null, { keep: 0, append: 'The' }, ' quick brown fox'],
      [{ run: 1, sample: 0 }, { keep: 19, append: '' }, ' ran'],
    ],
  )
})

test('typing during a run is safe, also through a retry', async () => {
  await startWith('The')
  const gate = Promise.withResolvers()
  dsh.endpoint.script(
    { text: [' lost', ' words'], hold: { after: 1, until: gate.promise }, streamError: 'overloaded' },
    { text: ' ran off' },
  )
  await page.keyboard.press('Control+Enter')
  await expectDocument(page, 'The quick brown fox lost')
  await page.keyboard.type('[after]')
  await page.keyboard.press('Control+Home')
  await page.keyboard.type('[before]')
  gate.resolve()
  await runEnded(page)
  await expectDocument(page, '[before]The quick brown fox ran off[after]')
})

test('a run that is undone while it streams leaves the document, and ends in the tree', async () => {
  await startWith('The')
  const gate = Promise.withResolvers()
  dsh.endpoint.script({ text: [' ran', ' off'], hold: { after: 1, until: gate.promise } })
  await page.keyboard.press('Control+Enter')
  await expectDocument(page, 'The quick brown fox ran')
  await page.keyboard.press('Control+z')
  gate.resolve()
  await page.locator('.pl-node').getByText('ran off').waitFor()
  await runEnded(page)
  assert.is(await documentText(page), 'The quick brown fox')
  await page.locator('.pl-node').nth(1).click()
  await expectDocument(page, 'The quick brown fox ran off')
})

test('an input method composes undisturbed where a sample is arriving', async () => {
  await startWith('The', STORY, LONG)
  const words = Array.from({ length: 60 }, (_, index) => token(` w${index}`, 0.5))
  const input = await page.context().newCDPSession(page)
  const expected = `The quick brown fox${words.map(({ text }) => text).join('')}你好`
  await run({ text: words, paceMs: 40 }, expected, async () => {
    await page.keyboard.press('Control+Enter')
    await page.locator('.cm-content').getByText('w1').waitFor()
    for (const text of ['n', 'ni', 'nih', 'niha', 'nihao']) {
      await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
      const sent = completionRequests(dsh).at(-1)
      const { length } = sent.text
      await until(() => sent.text.length > length + 8 || sent.text.endsWith('w59'))
    }
    await input.send('Input.insertText', { text: '你好' })
  })
})

test('the view follows the stream until the user scrolls away', async () => {
  await startWith('The', STORY, LONG)
  // Few deltas, because dsh's own page works on each, and on a busy machine would fall behind until the stream is over.
  dsh.endpoint.script({ text: Array(2000).fill('\nline'.repeat(6)), paceMs: 100 })
  const scroller = page.locator('.cm-scroller')
  const scrollTop = () => scroller.evaluate((element) => element.scrollTop)
  const lineCount = async () => (await documentText(page)).split('\n').length
  await page.keyboard.press('Control+Enter')
  await until(async () => (await scrollTop()) > 1500)
  await scroller.hover()
  await until(async () => (await page.mouse.wheel(0, -5000), (await scrollTop()) === 0))
  const lines = await lineCount()
  await until(async () => (await lineCount()) > lines + 60)
  assert.is(await scrollTop(), 0)
  await page.keyboard.press('Control+End')
  const resumedAt = await until(scrollTop)
  await until(async () => (await scrollTop()) > resumedAt + 1000)
  await button(page, 'Stop').click()
  await runEnded(page, 'stopped')
})

for (const [script, word] of Object.entries({ Latin: ' lighthouse', Chinese: '春天来了院子里的梨树开' }))
  for (const wordsBeforeBreak of [1, 1200])
    test(`the view follows a stream out of a very long ${script} line, after ${wordsBeforeBreak} words`, async () => {
      const prompt = word.repeat(20_000)
      await startWith(prompt, STORY, LONG)
      const words = [...Array(wordsBeforeBreak).fill(word), '\n\n', ...Array(140).fill(word), ' ALMOST']
      // After 1200 Latin words, the scroll to this last token makes CodeMirror size the long line anew.
      const last = `${word.repeat(80)} FINIS`
      const gate = Promise.withResolvers()
      const scroller = page.locator('.cm-scroller')
      const isEndInView = async (element, ending) => {
        for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame)
        const { scrollHeight, scrollTop, clientHeight, textContent } = element
        return scrollHeight - scrollTop - clientHeight < 8 && textContent.endsWith(ending)
      }
      const showsEnd = (ending) => until(() => scroller.evaluate(isEndInView, ending), `${ending} in view`)
      const reply = { text: [...words, last], paceMs: 1, hold: { after: words.length, until: gate.promise } }
      await run(reply, `${prompt} quick brown fox${words.join('')}${last}`, async () => {
        await page.keyboard.press('Control+Enter')
        await showsEnd('ALMOST').finally(gate.resolve)
      })
      await showsEnd('FINIS')

      // Until CodeMirror has drawn the line again its height may be a guess, so the first scroll can fall short.
      const scrollToMiddle = () => scroller.evaluate((element) => (element.scrollTop = element.scrollHeight / 2))
      const shareAtCentre = () =>
        page.locator('.cm-content').evaluate((content) => {
          const { view } = content.cmTile.root
          const { x, y } = view.scrollDOM.getBoundingClientRect()
          const { offsetNode, offset } = document.caretPositionFromPoint(x + 200, y + 200)
          return offsetNode instanceof Text && view.posAtDOM(offsetNode, offset) / view.state.doc.length
        })
      await until(
        async () => (await scrollToMiddle()) && Math.abs((await shareAtCentre()) - 0.5) < 0.2,
        'the middle of the line',
      )
    })

test('trailing whitespace is visible, and a run without probabilities says so', async () => {
  await startWith('The')
  await run({ text: ' ran  \n', logprobs: null }, 'The quick brown fox ran  \n')
  assert.is(await page.locator('.pl-trailing-space').textContent(), '  ')
  assert.is(await page.locator('.pl-trailing-break').count(), 1)
  assert.match(await page.locator('.pl-status-line').textContent(), 'The endpoint sent no probabilities')
  dsh.endpoint.script({ status: 402 })
  await page.keyboard.press('Control+Enter')
  await runEnded(page, 'failed')
  assert.match(await page.locator('.pl-notice').textContent(), /balance/i)
  await screenshot(page, 'completion-failed')
})

test('files open exactly and save exactly, and one that is too large or no text is refused', async () => {
  await startWith('The')
  const open = (buffer) =>
    page.locator('.pl-bench input[type=file]').setInputFiles({ name: '<i>a</i>.txt', mimeType: 'text/plain', buffer })
  await open(Buffer.from('\ufeff 一\r\ntwo '))
  await expectDocument(page, ' 一\r\ntwo ')
  await run({ text: '3' }, ' 一\r\ntwo 3', () => button(page, 'Run').click())
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Save the text').click()])
  assert.is(readFileSync(await file.path(), 'utf8'), ' 一\r\ntwo 3')

  await open(Buffer.from('\ufeffwide', 'utf16le'))
  await page.getByText('“<i>a</i>.txt” is not UTF-8 text').waitFor()
  const large = 'many words\n'.repeat(100_000)
  await open(Buffer.from(large))
  await expectDocument(page, large)
  await button(page, 'Run').click()
  await page.getByRole('alert').getByText('completion.maxDocumentBytes').waitFor()
  assert.is(completionRequests(dsh).length, 2)
  await expectDocument(page, large)
})

test.run()
