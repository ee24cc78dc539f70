// What the page shows of servers that are slow, that fail, or that answer in their own way.
import assert from 'node:assert/strict'
import { test } from 'uvu'
import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { accessibilityFaults, narrowWindow, openSession, screenshot, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { button, completionRequests, expectDocument, hoverShaded, openEditor, runEnded } from '../rig/playground.ts'

const GEMINI = 'completion-gemini'
const TWELVE = Array.from({ length: 12 }, (_, at) => ` w${at}`)
const BUSY = { status: 503, message: 'no slot is free', headers: { 'retry-after': '0.01' } }
const chunk = (text, rest?) => ({ choices: [{ text, ...rest }] })
const scored = (token, top) => ({ logprobs: { tokens: [token], token_logprobs: [-0.5], top_logprobs: [top] } })

/** Sends the tokens, then drops the connection. */
function dropAfter(tokens) {
  const events = tokens.map((text) => `data: ${JSON.stringify(chunk(text))}\n\n`).join('')
  return { raw: [events, 'data: never'], cutAfterBytes: events.length }
}

let dsh, browser, page
const note = (kind, on = page) => on.locator(`.pl-notes > [data-note="${kind}"]`)
const expectNote = (kind, pattern, on = page) => note(kind, on).filter({ hasText: pattern }).waitFor()
const samplesOf = async (sessionId) =>
  (await (await dsh.route(`run-tree?sessionId=${sessionId}`)).json()).runs.at(-1).samples

async function runOnce(settings, ...replies) {
  dsh.endpoint.script(...replies)
  const sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, 'The', settings)
  return { sessionId, ...(await dsh.turnEnd(sessionId, 1)) }
}

/** Opens a session whose document is `The owl`, with the cursor at its end. */
async function openOwl() {
  const { sessionId } = await runOnce({ maxTokens: 64 }, { text: ' owl' })
  await openEditor(page, dsh, sessionId)
  await expectDocument(page, 'The owl')
  await page.locator('.cm-content').press('Control+End')
  dsh.endpoint.reset()
  return sessionId
}

async function openChat(on = page) {
  const sessionId = await dsh.createSession(GEMINI)
  dsh.endpoint.script({ text: ' it</think>Hello.' })
  await dsh.turn(sessionId, 'Hi')
  await openSession(on, dsh, sessionId)
  dsh.endpoint.reset()
  return sessionId
}

test.before(async () => {
  const config = {
    features: { suggest: false },
    completion: { geminiPrefix: '', geminiMaxTokens: 64, contextWindow: 400 },
  }
  ;[dsh, browser] = await Promise.all([startDsh({ config }), startBrowser()])
  page = await browser.newPage(dsh)
})
test.before.each(() => dsh.endpoint.reset())
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('a whole answer and a lasting refusal each take one request, in both modes', async () => {
  const cases = [
    [{ text: ' owl', finish: 'eos_token' }, 'completed'],
    [{ body: chunk(' owl', { finish_reason: 'stop' }) }, 'completed'],
    [{ body: { error: 'no such endpoint' } }, 'error'],
  ]
  for (const mode of [PLAYGROUND, GEMINI]) {
    const sessionId = await dsh.createSession(mode)
    for (const [reply, kind] of cases) {
      dsh.endpoint.reset()
      dsh.endpoint.script(reply)
      const { reason } = await dsh.turn(sessionId, 'The')
      assert.deepEqual([reason.kind, completionRequests(dsh).length], [kind, 1])
    }
  }
})

test('tokens that came before a drop stay in the document through retries that all fail', async () => {
  const sessionId = await openOwl()
  const gate = Promise.withResolvers()
  dsh.endpoint.script(dropAfter(TWELVE), () => gate.promise.then(() => BUSY), { ...BUSY, times: 4 })
  await page.keyboard.press('Control+Enter')
  await expectNote('failed', /Try 1 failed.*broke/)
  await until(() => completionRequests(dsh).length === 2)
  await expectDocument(page, `The owl${TWELVE.join('')}`)
  gate.resolve()
  await runEnded(page, 'failed')
  await expectNote('repeated', /6 times/)
  await expectNote('failed', /Tries 2 to 5 failed.*no slot is free/)
  await expectDocument(page, `The owl${TWELVE.join('')}`)
  const samples = await samplesOf(sessionId)
  assert.deepEqual(
    samples.map(({ text, end }) => [text, end]),
    [[TWELVE.join(''), 'failed']],
  )
  await screenshot(page, 'servers-dropped')
  assert.deepEqual(await accessibilityFaults(page), [])
})

test('a retry that succeeds leaves the broken text in a node of its own', async () => {
  await openOwl()
  const gate = Promise.withResolvers()
  dsh.endpoint.script(dropAfter([' flew', ' aw']), { text: [' slept', ' on'], hold: { after: 1, until: gate.promise } })
  await page.keyboard.press('Control+Enter')
  await expectDocument(page, 'The owl slept')
  const broken = page.locator('.pl-node[data-end="failed"]', { hasText: 'flew aw' })
  await broken.waitFor()
  gate.resolve()
  await runEnded(page)
  await expectDocument(page, 'The owl slept on')
  await screenshot(page, 'servers-retried')
  await broken.click()
  await expectDocument(page, 'The owl flew aw')
  await page.locator('.pl-status-line', { hasText: 'Failed, incomplete' }).waitFor()
})

test('a silent server gets a note of the wait and the try, which stays, in both modes', async () => {
  const chat = await browser.newPage(dsh, { dark: true })
  const chatId = await openChat(chat)
  await openOwl()
  const gate = Promise.withResolvers()
  const silent = { text: ' slept', hold: { after: 0, until: gate.promise } }
  const isChat = ({ body }) => body.prompt.includes('Gemini')
  dsh.endpoint.script({ ...BUSY, when: isChat }, { ...silent, times: 2 })
  await Promise.all([page.keyboard.press('Control+Enter'), dsh.prompt(chatId, 'Still there?')])
  await expectNote('waiting', /try 1.*No text has come for \d+ s/)
  await expectNote('waiting', /try 2.*No text has come for \d+ s/, chat)
  await page.locator('.pl-status-line', { hasText: 'Waiting…' }).waitFor()
  await Promise.all([screenshot(page, 'servers-waiting'), screenshot(chat, 'servers-chat-waiting')])
  gate.resolve()
  await runEnded(page)
  await dsh.turnEnd(chatId, 2)
  await chat.reload()
  await openSession(chat, dsh, chatId)
  for (const on of [page, chat]) {
    await expectNote('waited', /\d+ s/, on)
    assert.equal(await note('waiting', on).count(), 0)
  }
  await chat.context().close()
})

test('another model and a cut are shown and stored, and an alternative goes in as text', async () => {
  const owl = { ...chunk(' owl', scored('▁owl', { '▁owl': -0.5, '▁cat': -1 })), model: 'tiny-q4' }
  const { sessionId } = await runOnce({ maxTokens: 1 }, { raw: [owl, ...Array(500).fill(chunk(' and'))] })
  const [{ servedModel, overran, end, text }] = await samplesOf(sessionId)
  assert.deepEqual([servedModel, overran, end, text], ['tiny-q4', true, 'length', ` owl${' and'.repeat(17)}`])
  await openEditor(page, dsh, sessionId)
  await expectNote('otherModel', /tiny-q4.*deepseek-flash/)
  await expectNote('overran', /past max_tokens/)
  await page.locator('.pl-status-line', { hasText: 'tiny-q4 @ 127.0.0.1' }).waitFor()
  await hoverShaded(page, (stretch) => stretch.text === ' owl')
  await screenshot(page, 'servers-other-model')
  dsh.endpoint.script({ text: ' sat' })
  await page.locator('.pl-bar', { hasText: '␣cat' }).click()
  await expectDocument(page, 'The cat sat')
  await runEnded(page)
})

test('a run whose endpoint was removed names no model', async () => {
  const { sessionId, reason } = await runOnce({ endpoint: 'gone' })
  assert.match(reason.error.message, /no endpoint "gone"/)
  await openEditor(page, dsh, sessionId)
  await button(page, 'Run').waitFor()
  await runEnded(page, 'failed')
  assert.equal(await page.locator('.pl-status-line > span').first().textContent(), 'endpoint “gone”')
  assert.deepEqual(completionRequests(dsh), [])
})

test('Chat says which rounds the model no longer gets, and what else a request went through', async () => {
  const sessionId = await openChat()
  async function say(text, ...replies) {
    dsh.endpoint.script(...replies)
    await dsh.turn(sessionId, text)
  }
  await say('Two', { text: ' it</think>Fine.' })
  const gate = Promise.withResolvers()
  const held = { text: [' it', '</think>Fine.'], hold: { after: 1, until: gate.promise } }
  const third = say('Three', { status: 400, message: 'exceeds the available context size' }, held)
  await expectNote('dropped', /oldest round of/)
  await expectNote('overflowed', /sent 2 times/)
  gate.resolve()
  await third

  await say('Four', dropAfter([' half a thought']), { status: 402, message: 'Pay at the desk' })
  await expectNote('failed', /Try 2 failed.*Pay at the desk/)
  await expectNote('unanswered', /leave it out/)
  await expectNote('dropped', /oldest round of/)
  await page.getByText('What it had written').click()
  await page.locator('.pl-notes blockquote', { hasText: 'half a thought' }).waitFor()
  await screenshot(page, 'servers-chat-failed')

  await say(`User\n${'long '.repeat(190)}`, { raw: [{ ...chunk(' ok', { finish_reason: 'stop' }), model: 'tiny-q4' }] })
  await expectNote('dropped', /3 oldest rounds/)
  await expectNote('quoted', /in quotes/)
  await expectNote('otherModel', /tiny-q4/)
  await page.getByText('Notes on earlier turns (2)').click()
  await page.locator('.pl-notes h4', { hasText: 'Turn 3: Three' }).waitFor()
  await page.locator('.pl-notes details [data-note="overflowed"]').waitFor()
  await narrowWindow(page)
  await screenshot(page, 'servers-chat-notes')
  assert.deepEqual(await accessibilityFaults(page), [])
})

test.run()
