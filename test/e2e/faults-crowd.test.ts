import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { newest, openTheater, press } from '../features/theater/support.ts'
import { startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { button, completionRequests, expectDocument, openEditor, runEnded } from '../rig/playground.ts'
import { answeredSession, CHAT, feedLines, GEMINI, getJson } from './faults-support.ts'

const config = { features: { suggest: false } }
let dsh, browser

const markOf = (index) => `<${index}>`
const marksIn = (value) => [...new Set(JSON.stringify(value).match(/<\d+>/g))]

/** No two sessions have any setting or text in common. */
function jobOf(index) {
  const mark = markOf(index)
  const settings = {
    model: `model${mark}`,
    maxTokens: 100 + index,
    temperature: index / 20,
    stops: [`stop${mark}`],
    samples: 1 + (index % 3),
  }
  const mode = { 0: GEMINI, 1: CHAT }[index % 10] ?? PLAYGROUND
  return { mark, mode, settings, prompt: `Prompt${mark}`, suffix: `Suffix${mark}`, isStopped: index % 10 === 2 }
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config }), startBrowser()])
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('twenty sessions that run at once never mix up settings, text or Stop', async () => {
  const jobs = Array.from({ length: 20 }, (_, index) => jobOf(index))
  for (const job of jobs) job.sessionId = await dsh.createSession(job.mode)
  const release = Promise.withResolvers()
  const answer = ({ body }) => ({
    text: Array(20).fill(` ${marksIn(body)}`),
    paceMs: 2,
    hold: { after: 10, until: release.promise },
  })
  dsh.endpoint.script(Object.assign(answer, { times: Infinity }))

  await Promise.all(
    jobs.map(({ sessionId, mode, prompt, suffix, settings }) =>
      mode === PLAYGROUND ? postRun(dsh, sessionId, prompt, { suffix, ...settings }) : dsh.prompt(sessionId, prompt),
    ),
  )
  const halfOf = ({ mark }) => ` ${mark}`.repeat(10)
  for (const job of jobs.filter(({ mode }) => mode === PLAYGROUND)) {
    const isHalfway = ({ tokens }) => tokens?.length && tokens.every(({ text }) => text === halfOf(job))
    const read = () => feedLines(dsh, `runs?after=0&sessionId=${job.sessionId}`, ({ kind }) => kind === 'live')
    await until(async () => (await read()).some(isHalfway), `${job.mark} to be halfway`)
  }
  for (const { sessionId } of jobs.filter(({ isStopped }) => isStopped)) await dsh.route('stop', { sessionId })
  release.resolve()

  for (const job of jobs) {
    const { sessionId, mark, mode, prompt, suffix, settings, isStopped } = job
    const { reason, events, text } = await dsh.turnEnd(sessionId, 1)
    assert.equal([reason.kind, marksIn(events)], ['completed', [mark]])
    assert.equal(marksIn(await getJson(dsh, `frame?sessionId=${sessionId}`)), [mark])
    if (mode !== PLAYGROUND) {
      assert.ok(text.endsWith(halfOf(job).repeat(2).trim()), text)
      continue
    }
    const sent = completionRequests(dsh)
      .filter(({ body }) => body.prompt === prompt)
      .map(({ body }) => [body.model, body.max_tokens, body.temperature, body.stop, body.suffix])
    const { model, maxTokens, temperature, stops, samples } = settings
    assert.equal(sent, Array(samples).fill([model, maxTokens, temperature, stops, suffix]))
    const [run] = (await getJson(dsh, `run-tree?sessionId=${sessionId}`)).runs
    assert.equal(run.settings, { ...run.settings, ...settings })
    assert.equal(
      run.samples.map((sample) => [sample.end, sample.text]),
      Array(samples).fill(isStopped ? ['stopped', halfOf(job)] : ['stop', halfOf(job).repeat(2)]),
    )
  }
})

test('a page that was hidden in mid-run takes up what was typed elsewhere since', async () => {
  dsh.endpoint.reset()
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  const first = await browser.newPage(dsh)
  const second = await browser.newPage(dsh, { context: first.context() })
  const savedText = async () => (await getJson(dsh, `draft?sessionId=${sessionId}`)).draft?.text
  const setHidden = (value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }
  for (const page of [first, second]) {
    await openEditor(page, dsh, sessionId)
    await expectDocument(page, 'Begin. One')
  }
  const release = Promise.withResolvers()
  dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1, until: release.promise } })
  await button(first, 'Run').click()
  await expectDocument(second, 'Begin. One two')
  await first.evaluate(setHidden, true)
  release.resolve()
  await runEnded(second)
  await second.locator('.cm-content').press('Control+End')
  await second.keyboard.type(' typed')
  await until(async () => (await savedText()) === 'Begin. One two three typed')

  // The run's text reaches the first page ahead of the newer draft.
  await first.route('**/promptlab/draft?*', async (route) => {
    await runEnded(first)
    await route.continue()
  })
  await first.evaluate(setHidden, false)
  await expectDocument(first, 'Begin. One two three typed')
  assert.is(await savedText(), 'Begin. One two three typed')
  await first.context().close()
})

/** Editors and theaters in turn, all of one browser and all visible. */
async function expectAllToFollow(pageCount) {
  dsh.endpoint.reset()
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  const pages = []
  for (let index = 0; index < pageCount; index++) {
    const page = await browser.newPage(dsh, { context: pages[0]?.context() })
    await (index % 2 === 0 ? openEditor : openTheater)(page, dsh, sessionId)
    if (index % 2 === 0) await expectDocument(page, 'Begin. One')
    assert.is(await page.evaluate(() => document.hidden), false)
    pages.push(page)
  }
  const editors = pages.filter((_, index) => index % 2 === 0)
  const theaters = pages.filter((_, index) => index % 2 === 1)

  const release = Promise.withResolvers()
  dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1, until: release.promise } })
  await button(editors.at(-1), 'Run').click()
  for (const page of editors) await expectDocument(page, 'Begin. One two')
  for (const page of theaters) {
    await until(async () => (await press(page, 'End'), (await newest(page)) === 'text:  two'), 'the live text')
  }

  await dsh.rpc('session.rename', { sessionId, title: 'Seen by all' })
  for (const page of pages) {
    await page.locator('header nav').getByText('Seen by all').waitFor()
    const statusOf = async () => (await fetch('/', { cache: 'no-store', signal: AbortSignal.timeout(30_000) })).status
    assert.is(await page.evaluate(statusOf), 200)
  }

  release.resolve()
  for (const page of editors) {
    await expectDocument(page, 'Begin. One two three')
    await button(page, 'Run').waitFor()
  }
  for (const page of theaters) await until(async () => (await newest(page)) === 'text:  two three')
  const [{ shelf }] = await feedLines(dsh, `runs?after=2&sessionId=${sessionId}`, (line) => line.shelf)
  assert.equal(shelf, [], 'pages that only watched have no conflict')
  assert.equal(
    pages.flatMap(({ errors }) => errors),
    [],
  )
  await pages[0].context().close()
}

// dsh's own client-hmr holds one of the browser's six connections for each page, so a sixth page blocks even stock dsh.
test('five pages all follow a run, and dsh still answers each of them', () => expectAllToFollow(5))

test("without dsh's client-hmr, so do eight", async () => {
  await dsh.stop()
  dsh = await startDsh({ config, patch: [{ id: 'client-hmr', disabled: true }] })
  await expectAllToFollow(8)
})

test.run()
