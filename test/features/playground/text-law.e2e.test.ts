// The law: what the user typed, and each token that the endpoint sent, is in the document, in a node or under Set aside.
// Every typed word and every token is unique, so each can be looked for.
import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { answeredSession, feedLines, getJson } from '../../e2e/faults-support.ts'
import { startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { completionRequests, documentText, openEditor } from '../../rig/playground.ts'

const SEED = Number(process.env.PROMPTLAB_SEED ?? 15)
const SEQUENCES = 2
const STEPS = 20
let dsh, browser, tabs, sessionIds, forkingTab, typed, gate, serial

const editorOf = (tab) => tab.locator('.cm-content')
const clickOneOf = (tab, selector, pick) =>
  tab.locator(selector).evaluateAll((all, at) => all[at % all.length]?.click(), pick)

/** Writes two tokens, and then ends as `ending` says. With `isHeld`, it waits between them until the next release. */
const replyWith = (isHeld, ending) => () => ({
  text: [` t${serial++};`, ` t${serial++};`],
  ...(isHeld && { hold: { after: 1, until: gate.promise } }),
  ...ending,
})

function release() {
  gate?.resolve()
  gate = Promise.withResolvers()
}

async function type(tab, place) {
  const word = `<${serial++}>`
  await editorOf(tab).press(place)
  // As one input, because a click on a node may take effect between two keys and would then rightly part them.
  await tab.keyboard.insertText(word)
  typed.push(word)
}

async function run(tab, ...replies) {
  dsh.endpoint.script(...replies)
  await editorOf(tab).press('Control+Enter')
}

const ACTIONS = {
  typeAtEnd: (tab) => type(tab, 'Control+End'),
  typeAtStart: (tab) => type(tab, 'Control+Home'),
  typeInBoth: () => Promise.all(tabs.map((tab) => type(tab, 'Control+End'))),
  run: (tab) => run(tab, replyWith(false)),
  runSlowly: (tab) => run(tab, replyWith(true)),
  runFailing: (tab) => run(tab, replyWith(false, { streamError: 'overloaded' }), { status: 400 }),
  release,
  stop: (tab) => clickOneOf(tab, '.pl-run[title^=Stop]', 0),
  chooseNode: (tab, pick) => clickOneOf(tab, '.pl-node', pick),
  restore: (tab, pick) => clickOneOf(tab, '.pl-set-aside li > :first-child', pick),
  reload: (tab) => tab.reload().then(() => editorOf(tab).waitFor()),
  failSaves: (tab) => tab.route('**/{save-draft,shelve}', (route) => route.abort()),
  loseAnswers: (tab) =>
    tab.route('**/save-draft', (route) =>
      route
        .fetch()
        .then(() => route.abort())
        .catch(() => {}),
    ),
  mendSaves: (tab) => tab.unrouteAll({ behavior: 'wait' }),
  async fork(tab) {
    // A change of session is the slowest step, so a sequence has one fork.
    if (sessionIds.length > 1) return
    const { sessionId } = await dsh.rpc('session.fork', { sessionId: sessionIds[0] })
    sessionIds.push(sessionId)
    forkingTab = tab
    await openEditor(tab, dsh, sessionId)
    await type(tab, 'Control+End')
    await openEditor(tab, dsh, sessionIds[0])
  },
}
const OFTEN = ['typeAtEnd', 'typeAtStart', 'typeInBoth', 'run', 'runSlowly', 'chooseNode', 'mendSaves']
const step = fc.record({
  action: fc.constantFrom(...Object.keys(ACTIONS), ...OFTEN),
  tab: fc.constantFrom(0, 1),
  pick: fc.nat(20),
})

/** All that the host holds of a session, as one text. */
async function heldBy(sessionId) {
  const query = `sessionId=${sessionId}`
  const [{ shelf }] = await feedLines(dsh, `runs?after=0&hold=0&${query}`, Boolean)
  const paths = [`draft?${query}`, `run-tree?${query}`, ...shelf.map(({ id }) => `shelved?${query}&id=${id}`)]
  const [{ draft }, { runs }, ...shelved] = await Promise.all(paths.map((path) => getJson(dsh, path)))
  const inputs = await Promise.all(runs.map(({ run }) => getJson(dsh, `run-input?${query}&run=${run}`)))
  const samples = runs.flatMap(({ samples }) => samples)
  return [draft, ...shelved, ...samples, ...inputs].map((part) => part?.text ?? part?.prompt + part?.suffix).join('\n')
}

/** A token that was on its way when Stop closed the request never came. */
const paidTokens = () =>
  completionRequests(dsh).flatMap(({ text, closedEarly }) => (closedEarly ? [] : (text.match(/t\d+;/g) ?? [])))

async function expectNothingLost() {
  for (const tab of tabs) await ACTIONS.mendSaves(tab)
  gate.resolve()
  // What a page left unsaved in a fork is handed in when that session is next opened.
  for (const sessionId of sessionIds.toReversed()) await openEditor(forkingTab ?? tabs[0], dsh, sessionId)
  let lost
  async function isWhole() {
    const { items } = await dsh.rpc('session.list')
    const texts = await Promise.all(tabs.map(documentText))
    const isStashed = await tabs[0].evaluate(() => Object.keys(localStorage).some((key) => key.includes('.unsaved.')))
    const { draft } = await getJson(dsh, `draft?sessionId=${sessionIds[0]}`)
    const isAtRest = !items.some(({ running }) => running) && !isStashed && texts.every((text) => text === draft.text)
    const held = (await Promise.all(sessionIds.map(heldBy))).join('\n')
    lost = { isAtRest, words: [...typed, ...paidTokens()].filter((word) => !held.includes(word)) }
    return isAtRest && lost.words.length === 0
  }
  await until(isWhole).catch((error) => assert.unreachable(`${error.message.slice(0, 60)}: ${JSON.stringify(lost)}`))
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  tabs = [await browser.newPage(dsh)]
  tabs.push(await browser.newPage(dsh, { context: tabs[0].context() }))
})
test.after(() => Promise.all([browser.close(), dsh.stop()]))

const sequences = await fc.sample(fc.array(step, { minLength: STEPS, maxLength: STEPS }), {
  seed: SEED,
  numRuns: SEQUENCES,
  unbiased: true,
})
for (const [index, steps] of sequences.entries()) {
  test(`sequence ${index + 1} of seed ${SEED} loses nothing: ${steps.map(({ action, tab }) => action + tab).join(' ')}`, async () => {
    dsh.endpoint.reset()
    ;[sessionIds, typed, serial] = [[await answeredSession(dsh, PLAYGROUND)], [], 0]
    release()
    for (const tab of tabs) await openEditor(tab, dsh, sessionIds[0])
    for (const { action, tab, pick } of steps) await ACTIONS[action](tabs[tab], pick)
    await expectNothingLost()
    assert.equal(
      tabs.flatMap((tab) => tab.errors.splice(0)),
      [],
    )
  })
}

test.run()
