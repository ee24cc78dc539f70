import { until } from '../../../dev/until.ts'
import { SYSTEM_INSTRUCTION } from '../../../src/features/suggest/prompt.ts'
import { openSession } from '../../rig/browser.ts'
import { COMPOSER, composerText } from '../../rig/composer.ts'

export const OUTCOMES_KEY = 'dsh.prompt-for-me.outcomes.v2'

export const isSuggestion = ({ system }) => system === SYSTEM_INSTRUCTION
export const contextOf = ({ said }) => JSON.parse(said[0].text)
export const callsTo = (dsh) => dsh.endpoint.requests.filter(isSuggestion)
export const nthCall = (dsh, count) => until(() => callsTo(dsh)[count - 1], `suggestion call ${count}`)

/** Scripts the model's answer to the next suggestion request. */
export const willSuggest = (dsh, candidate, reply = {}) =>
  dsh.endpoint.script({ when: isSuggestion, text: `${JSON.stringify({ candidate })}\n`, ...reply })

/** Scripts the agent's next reply. */
export const willReply = (dsh, reply) => dsh.endpoint.script({ when: (request) => !isSuggestion(request), ...reply })

export const ask = async (dsh, sessionId, rest = {}) =>
  (await dsh.route('suggest', { sessionId, trigger: 'explicit', ...rest })).json()

/** What a test does in the composer of `page`. */
export function composerOf(page) {
  const editor = page.locator(COMPOSER)
  const ghost = page.locator('.pl-ghost-text')
  /** Playwright's `fill` selects in the DOM, which Lexical may not have noticed by the time that the text comes. */
  async function replace(text) {
    if ((await composerText(page)) !== '') {
      await editor.press('Control+a')
      await editor.press('Backspace')
      await until(async () => (await composerText(page)) === '', 'an empty draft')
    }
    if (text) await editor.fill(text)
  }
  return {
    editor,
    ghost,
    draft: () => composerText(page),
    sparkles: page.locator('.pl-suggest-buttons [aria-busy]'),
    problem: page.locator('.pl-suggest-problem [role=alert]'),
    press: (key) => page.keyboard.press(key),
    ghostIs: (text) => until(async () => (await ghost.allTextContents()).join() === text, `the ghost "${text}"`),
    draftIs: (text) => until(async () => (await composerText(page)) === text, `the draft "${text}"`),
    outcomes: () => page.evaluate((key) => JSON.parse(localStorage.getItem(key) ?? '[]'), OUTCOMES_KEY),
    replace,
    async send(text) {
      await replace(text)
      await editor.press('Enter')
    },
  }
}

/** Opens a new session that has had one turn, with the endpoint's records cleared. */
export async function openFresh(page, dsh, prompt = 'Fix the failing parser test.') {
  const sessionId = await dsh.createSession()
  await dsh.turn(sessionId, prompt)
  await openSession(page, dsh, sessionId)
  await composerOf(page).sparkles.waitFor()
  dsh.endpoint.reset()
  return sessionId
}
