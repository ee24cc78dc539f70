// The Completion and Logprob tabs in the real dsh, against a plain textarea and against dsh without the bundle.
import { setTimeout as sleep } from 'node:timers/promises'
import { dshPlugin } from '../../dev/bundle.ts'
import { clickSession, openSession, openTab, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { button, chainOfRuns, expectDocument, openEditor, runEnded, shadingShown } from '../rig/playground.ts'
import { bestOf, median, ms, percentile, report } from './measure.ts'
import { createGrowth } from './sizes.ts'

const MOST_GENERATED = 50_000
const dsh = await startDsh({ config: { completion: { maxDocumentBytes: 2 ** 22 } } })
const browser = await startBrowser()
const ourElements = (page) => page.locator('.pl *').count()

/** Tokens that never repeat a shade or break a line, which is the most that the editor can be asked to draw. */
const unbroken =
  (words) =>
  ({ body }) => ({
    text: Array.from({ length: body.max_tokens }, (_, index) => ({
      text: words[(index * 7) % words.length],
      logprob: -(index % 5),
      top: Array.from({ length: body.logprobs }, (_, rank) => [`alt${(index + rank) % 900}`, -5 - rank]),
    })),
  })

/** All of it comes from runs, unless it is longer than `MOST_GENERATED`: then `words` were pasted in before one run. */
async function sessionOf(tokens, { words, isScripted }) {
  const generated = tokens > MOST_GENERATED ? 4096 : tokens
  const runs = Math.ceil(generated / 4096)
  if (isScripted) dsh.endpoint.script(Object.assign(unbroken(words), { times: runs }))
  const pasted = words.join('').repeat((tokens - generated) / words.length)
  const settings = { maxTokens: Math.ceil(generated / runs), candidates: 10 }
  return chainOfRuns(dsh, `${pasted}Once upon a time`, runs, settings)
}

async function opened({ sessionId, text }) {
  const page = await browser.newPage(dsh)
  await openEditor(page, dsh, sessionId)
  await expectDocument(page, text)
  await shadingShown(page)
  await sleep(1500)
  return page
}

/** From the key going down to the end of the next frame. The pauses vary, so that keys fall anywhere in a frame. */
async function keystroke(page, selector) {
  await page.locator(selector).press('Control+End')
  await page.evaluate(() => {
    globalThis.delays = []
    const record = ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)))
    addEventListener('keydown', record, true)
  })
  for (let key = 0; key < 60; key++) {
    await page.keyboard.press(key % 6 === 5 ? 'Space' : 'x')
    await sleep(40 + ((key * 7) % 17))
  }
  return median(await page.evaluate(() => delays))
}

async function textareaKeystroke(text) {
  const page = await browser.newPage({ url: 'about:blank' })
  await page.setContent(
    '<textarea spellcheck="false" style="width:700px;height:640px;font:14px/24px monospace"></textarea>',
  )
  await page.locator('textarea').evaluate((textarea, value) => (textarea.value = value), text)
  return keystroke(page, 'textarea').finally(() => page.context().close())
}

async function heapOf(page) {
  const devtools = await page.context().newCDPSession(page)
  for (let pass = 0; pass < 2; pass++) await devtools.send('HeapProfiler.collectGarbage')
  const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage')
  return (usedSize + backingStorageSize) / 1e6
}

/** Scrolls through the whole document, which fetches every run's probabilities. Gives the most elements seen. */
async function scrollThrough(page) {
  let most = 0
  for (let part = 0; part <= 40; part++) {
    await page
      .locator('.cm-scroller')
      .evaluate((scroller, share) => (scroller.scrollTop = scroller.scrollHeight * share), part / 40)
    await sleep(120)
    most = Math.max(most, await ourElements(page))
  }
  return most
}

/** How late each token of a paced stream is painted. */
async function streaming(page, tokensPerSecond) {
  const TOKEN = ' word'
  let startedAt
  dsh.endpoint.script(
    () => (
      (startedAt = Date.now()),
      { text: Array(4096).fill(TOKEN), paceMs: 1000 / tokensPerSecond, finish: 'length' }
    ),
  )
  await page.getByLabel('max_tokens').fill('4096')
  await page.locator('.cm-content').evaluate((content) => {
    const { view } = content.cmTile.root
    const before = view.state.doc.length
    globalThis.paints = []
    const onFrame = () => {
      const written = view.state.doc.length - before
      setTimeout(() => paints.push([Date.now(), written]))
      requestAnimationFrame(onFrame)
    }
    onFrame()
  })
  await button(page, 'Run').click()
  await page.waitForFunction((length) => paints.at(-1)[1] === length, 4096 * TOKEN.length)
  await runEnded(page, 'length')
  const paints = await page.evaluate(() => paints)
  const paintedAt = (token) => paints.find(([, written]) => written >= (token + 1) * TOKEN.length)[0]
  return percentile(
    Array.from({ length: 4096 }, (_, token) => paintedAt(token) - startedAt - (token * 1000) / tokensPerSecond),
    0.95,
  )
}

const WORDS = [' the', ' lighthouse', ',', ' keeper', ' saw']
const SHAPES = {
  prose: { sizes: [2000, 10_000, 50_000, 500_000], words: [...Array(12).fill(WORDS).flat(), '.\n\n'] },
  'one line': { sizes: [2000, 50_000, 500_000], words: WORDS, isScripted: true },
  'one line of Chinese': { sizes: [2000, 50_000, 500_000], words: [...'春天来了院子里的梨树开满'], isScripted: true },
}
let large
for (const [name, shape] of Object.entries(SHAPES)) {
  let smallest
  for (const tokens of shape.sizes) {
    const label = `${name}, ${tokens / 1000}k tokens`
    const session = await sessionOf(tokens, shape)
    const floor = await textareaKeystroke(session.text)
    const page = await opened(session)
    const ours = await keystroke(page, '.cm-content')
    smallest ??= ours
    const atMost = tokens === 50_000 ? 1.5 : undefined
    report(`${label}: keystroke / textarea`, ours / floor, { atMost, detail: `${ms(ours)} / ${ms(floor)}` })
    if (tokens >= 50_000) report(`${label}: keystroke / ours at 2k`, ours / smallest, { atMost })
    report(`${label}: our elements`, await scrollThrough(page), { unit: '', atMost: 2500 })
    const late = await streaming(page, 2000)
    report(`${label}: 95% of 2,000 tokens/s within`, late, { unit: 'ms', atMost: atMost && 250 })
    if (label === 'prose, 50k tokens') large = { sessionId: session.sessionId, heap: await heapOf(page) }
    await page.context().close()
  }
}

{
  const session = await chainOfRuns(dsh, 'Once upon a time', 1, { maxTokens: 4096, candidates: 20 })
  const page = await opened(session)
  await openTab(page, 'Logprob')
  await page.locator('.pl-positions').press('PageDown')
  await page.locator('.pl-positions').press('PageDown')
  report('Logprob, 4,096 × 20: our elements', await ourElements(page), { unit: '', atMost: 2500 })
  await page.context().close()
}

const growth = createGrowth()

/** Opening the tab and switching to other runs, in a session of this many. */
async function treeCosts(runs) {
  const session = await chainOfRuns(dsh, 'Once upon a time', runs, { maxTokens: 20, candidates: 5 })
  const page = await browser.newPage(dsh)
  await openSession(page, dsh, session.sessionId)
  await page.locator('[data-chat-flow-kind=user]').first().waitFor()
  await sleep(1500)
  const timed = (selector, act, isDone) =>
    page.evaluate(`(async () => {
      const target = ${selector}
      const started = performance.now()
      ${act}
      while (!(${isDone})) await new Promise(requestAnimationFrame)
      return performance.now() - started
    })()`)
  const tab = `[...document.querySelectorAll('[role=tab]')].find((tab) => tab.textContent === 'Completion')`
  const open = await timed(tab, 'target.click()', 'CSS.highlights.size > 0')
  const switches = []
  for (let back = 2; back <= 4; back++) {
    await sleep(300)
    switches.push(
      await timed(
        `document.getElementById('pl-node-${runs - back}')`,
        'target.click()',
        `target.ariaSelected === 'true'`,
      ),
    )
  }
  await page.context().close()
  const exported = await bestOf(3, async () => (await dsh.route(`run-tree?sessionId=${session.sessionId}`)).text())
  const history = await bestOf(1, () => dsh.events(session.sessionId))
  growth.add("5 to 500 runs: opening the tab / dsh's whole history", open, history)
  growth.add('5 to 500 runs: switching branches / the same', median(switches), history)
  // Each run holds its whole prompt, so the tree itself grows with the square of the runs.
  report(`${runs} runs: exporting the tree / dsh's whole history`, exported / history, { detail: ms(exported) })
}
for (const runs of [5, 50, 500]) await treeCosts(runs)
growth.print()

await dsh.restart({ whileDown: () => dshPlugin(dsh.home, ['remove', 'dsh-promptlab']) })
const stock = await browser.newPage(dsh)
await clickSession(stock, `Session ${large.sessionId.slice(-6)}`)
await stock.locator('[data-chat-flow-kind=user]').first().waitFor()
await sleep(3000)
const stockHeap = await heapOf(stock)
report('50k tokens × 10 candidates: heap over stock dsh', large.heap - stockHeap, {
  unit: 'MB',
  atMost: 15,
  detail: `${large.heap.toFixed(1)} − ${stockHeap.toFixed(1)} MB`,
})
await Promise.all([browser.close(), dsh.stop()])
