import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { openSession, openTab } from './browser.ts'

/** A session with runs that each go on from the one before, as a user pressing Run again and again would make it. */
export async function chainOfRuns(dsh, prompt, count, settings) {
  const sessionId = await dsh.createSession(PLAYGROUND)
  const spans = []
  let text = prompt
  for (let run = 1; run <= count; run++) {
    await postRun(dsh, sessionId, text, {
      ...settings,
      spans,
      parent: run > 1 ? { run: run - 1, sample: 0 } : undefined,
    })
    // dsh's own history would send the whole session again for each run.
    await until(async () => !(await dsh.rpc('session.list')).items.find((item) => item.sessionId === sessionId).running)
    const [[written]] = await (await dsh.route(`run-tokens?sessionId=${sessionId}&runs=${run}`)).json()
    spans.push([text.length, written.text.length, run, 0, 0, 0])
    text += written.text
  }
  return { sessionId, text }
}

export const completionRequests = (dsh) => dsh.endpoint.requests.filter(({ kind }) => kind === 'completion')

/** The whole document, which the page holds only part of when it is long. */
export const documentText = (page) =>
  page.locator('.cm-content').evaluate((content) => content.cmTile.root.view.state.doc.toString())

export async function expectDocument(page, expected) {
  let seen
  await until(async () => (seen = await documentText(page)) === expected).catch(() => {
    throw new Error(`The document is ${JSON.stringify(seen?.slice(-300))}, not ${JSON.stringify(expected.slice(-300))}`)
  })
}

export async function openEditor(page, dsh, sessionId, tab = 'Completion') {
  await openSession(page, dsh, sessionId)
  await openTab(page, tab)
  await page.locator('.cm-content').waitFor()
}

export const button = (page, name) => page.getByRole('button', { name, exact: true })

/** Waits until the status line shows this end, and the editor is ready for the next run. */
export async function runEnded(page, end = 'stop') {
  await page.locator(`.pl-status-line [data-end="${end}"]`).waitFor()
  await button(page, 'Run').waitFor()
}

/** The editor's shaded stretches in document order, each with its shade, its text and a point inside it. */
export const shadedStretches = (page) =>
  page.evaluate(() => {
    const stretches = [...CSS.highlights].flatMap(([name, highlight]) =>
      [...highlight].map(({ startContainer, startOffset, endContainer, endOffset }) => {
        const range = new Range()
        range.setStart(startContainer, startOffset)
        range.setEnd(endContainer, endOffset)
        return { shade: Number(name.at(-1)), range }
      }),
    )
    return stretches
      .sort((a, b) => a.range.compareBoundaryPoints(Range.START_TO_START, b.range))
      .map(({ shade, range }) => {
        const { right = 0, top = 0, height = 0 } = [...range.getClientRects()].at(-1) ?? {}
        return { shade, text: range.toString(), x: right - 3, y: top + height / 2 }
      })
  })

export const shadingShown = (page) => page.waitForFunction(() => CSS.highlights.size > 0)

/** Opens the alternatives of the last token of the first stretch that `isWanted` accepts. */
export async function hoverShaded(page, isWanted) {
  const { x, y } = await until(async () => (await shadedStretches(page)).find(isWanted))
  await page.mouse.move(x, y)
  await page.locator('.pl-alternatives').waitFor()
}
