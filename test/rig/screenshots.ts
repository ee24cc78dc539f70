// `npm run screenshots` retakes docs/images/ from the demo sessions. With `--every-look` it takes each view in both themes,
// both languages and two widths into test/.artifacts/screenshots/ instead, and prints what axe-core finds in each.
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { addDemoSessions } from '../../dev/demo-sessions.ts'
import { WHY_DEMO_TITLE } from '../../dev/demo-why.ts'
import { BROKEN_BUILD } from '../../dev/endpoint/varied-voice.ts'
import { ROOT, scratch } from '../../dev/paths.ts'
import { accessibilityFaults, clickSession, openSettings, openTab, screenshot, startBrowser } from './browser.ts'
import { COMPOSER } from './composer.ts'
import { startDsh } from './dsh.ts'
import { hoverShaded } from './playground.ts'

const workspacePath = join(scratch(), 'demo')
mkdirSync(workspacePath)
const dsh = await startDsh({ config: { completion: { geminiReasoning: true } }, workspacePath, paceMs: 12 })
await addDemoSessions(dsh, dsh.endpoint)
const browser = await startBrowser()

/** Each view is the demo session that shows it, and what to do there. */
const VIEWS = {
  playground: [
    'Demo: Playground',
    async (page, t) => {
      await openTab(page, t.playgroundEntry.completionTab)
      await hoverShaded(page, ({ shade, x }) => shade >= 2 && x > page.viewportSize().width * 0.4)
    },
  ],
  logprob: [
    'Demo: Playground',
    async (page, t) => {
      await openTab(page, t.playgroundEntry.logprobTab)
      await page.getByRole('button', { name: t.playground.leastCertain }).click()
    },
  ],
  // dsh folds the reasoning of a finished turn behind its duration.
  gemini: [
    'Demo: Gemini Mode',
    (page) =>
      page
        .getByText(/^(Completed in|已完成)/)
        .first()
        .click(),
  ],
  chat: ['Demo: Chat Mode', () => {}],
  suggestions: [
    'Demo: Chat Mode',
    async (page) => {
      dsh.endpoint.script({
        when: ({ said }) => said.at(-1)?.text.startsWith('{'),
        text: '{"candidate":"Who lives in the lighthouse?"}\n',
      })
      await page.locator(COMPOSER).fill('What can you see from there?')
      await page.keyboard.press('Enter')
      await page.locator('.pl-ghost-text').waitFor()
    },
  ],
  preview: [
    'Demo: agent',
    async (page, t) => {
      await page.getByRole('button', { name: t.previewEntry.title }).click()
      await page.getByRole('tab', { name: t.preview['tab.tokens'] }).click()
    },
  ],
  usage: [WHY_DEMO_TITLE, (page, t) => openTab(page, t.previewEntry.usage)],
  rerun: [
    'Demo: Rerun',
    async (page, t) => {
      await page.getByRole('button', { name: t.previewEntry.title }).click()
      await page.getByRole('button', { name: t.preview.previous }).click()
      await page
        .getByRole('button', { name: t.rerunEntry.open.replace('{step}', t.preview.place).replace(/\{\w+\}/g, '1') })
        .click()
      const dialog = page.getByRole('dialog', { name: t.rerun.title })
      await dialog.locator('.pl-rerun-part').getByText(BROKEN_BUILD).click()
      await dialog.locator('textarea').fill(`${BROKEN_BUILD} Fix it.`)
      await dialog.getByLabel(t.rerun.calls).fill('10')
      await dialog.locator('.pl-rerun-diff').waitFor()
      await dialog.getByRole('button', { name: t.rerun.run, exact: true }).click()
      await dialog.getByRole('button', { name: t.rerun.stop }).waitFor()
      await dialog.locator('.pl-rerun-verdict').waitFor()
    },
  ],
  why: [
    WHY_DEMO_TITLE,
    async (page, t) => {
      await page.getByRole('button', { name: t.previewEntry.title }).click()
      await page.getByRole('button', { name: t.preview.previous }).click()
      const step = t.preview.place.replace('{turn}', '1').replace('{step}', '7')
      await page.getByRole('button', { name: t.rerunEntry.openWhy.replace('{step}', step) }).click()
      // Only the first look has to search. The later ones show what it stored.
      const start = page.locator('.pl-rerun [data-variant=primary][aria-disabled=false]')
      await start.or(page.locator('.pl-why-cause')).waitFor()
      if (await start.isVisible()) await start.click()
      await page.locator('.pl-why-cause').waitFor()
    },
  ],
  theater: [
    'Demo: agent',
    async (page, t) => {
      await openTab(page, t.theaterEntry.tab)
      await page.getByRole('button', { name: t.theater.compare, exact: true }).click()
      await page.getByRole('dialog').getByText('Demo: agent, second try').click()
      for (const side of [0, 1]) await page.locator('.pl-th-comparison button').nth(side).click()
    },
  ],
  settings: ['Demo: agent', openSettings],
}

async function eachView({ language, dark, width, height }, take) {
  const t = JSON.parse(readFileSync(join(ROOT, 'locale', `${language}.json`), 'utf8'))
  for (const [name, [session, show]] of Object.entries(VIEWS)) {
    // The sidebar is folded at 800 px, so the session is opened before the page is narrowed.
    const page = await browser.newPage(dsh, { locale: language, dark, height })
    await clickSession(page, session)
    await page.mouse.move(600, 10)
    if (name !== 'settings') await page.setViewportSize({ width, height })
    await sleep(500)
    await show(page, t)
    await page.setViewportSize({ width, height })
    await sleep(700)
    await take(page, name)
    await page.context().close()
  }
}

if (process.argv.includes('--every-look')) {
  const looks = ['en', 'zh'].flatMap((language) =>
    [false, true].flatMap((dark) => [800, 1440].map((width) => ({ language, dark, width, height: 800 }))),
  )
  // Other arguments keep the looks whose name contains one of them, such as zh-dark-800.
  const parts = process.argv.slice(2).filter((argument) => !argument.startsWith('--'))
  const nameOf = ({ language, dark, width }) => `${language}-${dark ? 'dark' : 'light'}-${width}`
  for (const look of looks.filter((each) => parts.length === 0 || parts.some((part) => nameOf(each).includes(part)))) {
    await eachView(look, async (page, view) => {
      const name = `${view}-${nameOf(look)}`
      await screenshot(page, name)
      console.log(name, [...(await accessibilityFaults(page)), ...page.errors].join('\n') || 'ok')
    })
  }
} else {
  await eachView({ language: 'en', width: 1280, height: 720 }, (page, view) =>
    page.screenshot({ path: join(ROOT, 'docs', 'images', `${view}.png`) }),
  )
}
await Promise.all([browser.close(), dsh.stop()])
