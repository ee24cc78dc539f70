// Each feature's main path in the real page of every release.
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { FEATURE_NAMES } from '../../src/config.ts'
import { callsTo, composerOf, openFresh, willReply, willSuggest } from '../features/suggest/support.ts'
import { openSession, openSettings, openTab, pickMode, screenshot, startBrowser } from '../rig/browser.ts'
import { button, expectDocument, runEnded } from '../rig/playground.ts'
import { onEveryDsh, requestsOf } from './every-release.ts'

onEveryDsh({ stockWatcher: true }, (test, release) => {
  let browser, page, composer
  test.before(async () => void (browser = await startBrowser()))
  test.after(() => browser.close())

  /** The tests of one release share a page, since loading it costs more than most of them. */
  function testPage(name, run) {
    test(name, async (dsh) => {
      if (!page) {
        page = await browser.newPage(dsh)
        composer = composerOf(page)
        await composer.sparkles.waitFor()
      }
      try {
        await run(dsh)
        assert.equal(page.errors.splice(0), [])
      } catch (error) {
        await screenshot(page, `${release}-${name.slice(0, 30).replace(/\W+/g, '-')}`)
        throw error
      }
    })
  }

  testPage('the first prompt keeps every letter, across modes too, and leads to the Completion tab', async (dsh) => {
    await composer.editor.fill('Carry')
    await pickMode(page, 'Standard mode', /Playground/)
    await expectDocument(page, 'Carry')
    assert.not(await composer.editor.isVisible())
    await page.locator('.cm-content').press('Control+End')
    await page.keyboard.type(' me along', { delay: 20 })
    await expectDocument(page, 'Carry me along')
    await pickMode(page, /Playground/, /Gemini/)
    await composer.draftIs('Carry me along')
    await page
      .locator('.pl-model')
      .getByText(`deepseek-flash · ${new URL(dsh.endpoint.url).host}`)
      .waitFor()
    await pickMode(page, /Gemini/, /Playground/)
    await page.locator('.cm-content').press('Control+End')
    await page.keyboard.type('\n a ')

    dsh.endpoint.script({ text: ['time', ' there'] })
    await page.keyboard.press('Control+Enter')
    await page.getByRole('tab', { name: 'Completion', selected: true }).waitFor()
    await expectDocument(page, 'Carry me along\n a time there')
    await runEnded(page)
    assert.is(requestsOf(dsh, 'completion')[0].body.prompt, 'Carry me along\n a ')

    dsh.endpoint.script({ text: [' was', ' never'], hold: { after: 1 } })
    await button(page, 'Run').click()
    await expectDocument(page, 'Carry me along\n a time there was')
    await button(page, 'Stop').click()
    await runEnded(page, 'stopped')
    await openTab(page, 'Logprob')
    await page.locator('.pl-position-head').getByText('was').waitFor()
    await openTab(page, 'Chat')
    await button(page, 'Open the editor').click()
    await expectDocument(page, 'Carry me along\n a time there was')
  })

  testPage('the Playground tabs come and go with their session', async (dsh) => {
    const sessions = [
      await dsh.createSession(PLAYGROUND),
      await dsh.createSession(PLAYGROUND),
      await dsh.createSession(),
    ]
    for (const sessionId of sessions) await dsh.turn(sessionId, 'Once')
    for (const index of [0, 1, 2, 0, 2]) {
      await openSession(page, dsh, sessions[index])
      await page.getByRole('tab', { name: 'Completion' }).waitFor({ state: index < 2 ? 'attached' : 'detached' })
    }
  })

  testPage('ghost text goes into the draft with Tab, as one undo step with the caret at its end', async (dsh) => {
    const suggestion = 'Add a test for the dropped token.'
    await openFresh(page, dsh)
    willSuggest(dsh, suggestion)
    await composer.send('Fix it.')
    await composer.ghostIs(suggestion)
    await composer.press('Enter')
    await page.keyboard.type('x')
    await composer.ghostIs('')
    await composer.press('Backspace')
    await composer.ghostIs(suggestion)
    await composer.press('Tab')
    await composer.draftIs(suggestion)
    await composer.press('Control+z')
    await composer.draftIs('')
    await page.getByRole('button', { name: 'Accept the suggestion' }).click()
    await page.keyboard.type(' Now.')
    await composer.draftIs(`${suggestion} Now.`)
    assert.is(callsTo(dsh).length, 1)

    await composer.press('Enter')
    await until(async () => (await composer.outcomes()).at(-1)?.origin === 'suggestion-edited')
  })

  testPage('the sparkles button builds on the draft, in one undo step', async (dsh) => {
    await openFresh(page, dsh)
    willSuggest(dsh, 'Add a test for it.')
    await composer.editor.click()
    await page.keyboard.type('Add a')
    await composer.sparkles.click()
    await composer.draftIs('Add a test for it.')
    await composer.press('Control+z')
    await composer.draftIs('Add a')
  })

  testPage('Theater replays a session and follows it, with no composer under it', async (dsh) => {
    const sessionId = await openFresh(page, dsh, 'Why does the parser fail?')
    await openTab(page, 'Theater')
    const stage = page.getByRole('region', { name: /^Replay of/ })
    const held = Promise.withResolvers()
    willReply(dsh, { text: ['A test ', 'now ', 'covers it.'], hold: { after: 2, until: held.promise } })
    await dsh.prompt(sessionId, 'Add a test.')
    await button(page, 'Live').click()
    await stage.getByText('A test now', { exact: true }).waitFor()
    held.resolve()
    await stage.getByText('A test now covers it.', { exact: true }).waitFor()
    assert.not(await composer.editor.isVisible())
    await openTab(page, 'Chat')
    await composer.editor.waitFor()
  })

  testPage('the preview opens above the page, and Escape closes it', async (dsh) => {
    await openFresh(page, dsh, 'Why does the parser fail?')
    await page.getByRole('button', { name: 'Request preview' }).click()
    await button(page.getByRole('dialog'), 'Messages').click()
    await page.locator('.pl-preview-row').getByText('Why does the parser fail?').first().waitFor()
    await page.keyboard.press('Escape')
    await page.getByRole('dialog').waitFor({ state: 'detached' })
  })

  testPage('an answer in Chat leads to its request, and Usage back to its row in Chat', async (dsh) => {
    await openFresh(page, dsh, 'Why does the parser fail?')
    const icons = page.locator('[data-turn-tail="1"]')
    await icons.hover()
    await button(icons, 'Show the request of this answer').click()
    await page
      .locator('.pl-preview-summary strong')
      .getByText(/^Turn 1, step \d/)
      .waitFor()
    await page.keyboard.press('Escape')
    await openTab(page, 'Usage')
    await page.getByRole('slider').press('End')
    const flashed = page.waitForFunction(() =>
      document
        .getAnimations()
        .some(
          ({ effect }) =>
            effect.target?.dataset.chatAnchorKey?.includes('assistant-step1:') &&
            effect.getKeyframes()[0]?.backgroundColor,
        ),
    )
    await page.getByRole('button', { name: /^Show Turn 1, step \d in Chat$/ }).click()
    await flashed
  })

  testPage('Settings shows every feature as on, and an open page follows a live edit', async (dsh) => {
    await openSettings(page)
    await until(
      async () => (await page.locator('.pl-settings-features [data-state=on]').count()) === FEATURE_NAMES.length,
    )
    await dsh.configure({ features: { suggest: false } }, ({ features }) => features.suggest.state === 'off')
    await page.locator('[data-feature=suggest][data-state=off]').waitFor()
    await composer.sparkles.waitFor({ state: 'detached' })
  })
})
