import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ARTIFACTS, ROOT } from '../../dev/paths.ts'
import { PATIENCE_MS, until } from '../../dev/until.ts'
import { chromium, chromiumPath } from './chromium.ts'
import { isLean } from './lean.ts'

/** `newPage` opens dsh in a fresh browser context, or in `context` for a second tab of the same browser. */
export async function startBrowser() {
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost']
  const browser = await chromium.launch({ executablePath: chromiumPath(), args })

  async function newPage(
    dsh,
    { locale = 'en-US', dark = false, width = 1280, height = 800, context, ...options } = {},
  ) {
    const permissions = ['clipboard-read', 'clipboard-write']
    context ??= await browser.newContext({
      locale,
      colorScheme: dark ? 'dark' : 'light',
      viewport: { width, height },
      permissions,
      // Without a GPU, dsh's animations during a turn cost more than all else on its page.
      reducedMotion: 'reduce',
      extraHTTPHeaders: isLean ? { 'accept-encoding': 'identity' } : {},
      ...options,
    })
    const page = await context.newPage()
    page.setDefaultTimeout(PATIENCE_MS)
    /** Uncaught errors, and what our own boundaries caught. */
    page.errors = []
    page.on('pageerror', (error) => page.errors.push(error.message))
    page.on(
      'console',
      (message) => /dsh-promptlab:|slot entry crashed/.test(message.text()) && page.errors.push(message.text()),
    )
    // dsh opens a workspace only if it is there when the page starts, and a closed one hides its sessions.
    await dsh.workspace?.()
    if (dsh.cookie) {
      const [, name, value] = /^(.*?)=(.*)$/.exec(dsh.cookie)
      await context.addCookies([{ name, value, url: dsh.url }])
    }
    await page.goto(dsh.url)
    return page
  }

  return { newPage, close: () => browser.close() }
}

/** For a `catch`: adds what the page shows, and its errors, since a timeout alone does not say what went wrong. */
export const withPageState = (page) => async (error) => {
  const shown = await page.locator('body').innerText({ timeout: 2000 }).catch(String)
  throw new Error(
    `${error.message}\nErrors: ${JSON.stringify(page.errors)}\nThe page shows: ${JSON.stringify(shown.slice(0, 1500))}`,
  )
}

/** Opens a session that has had a turn. It gets `title`, as sessions have no address and are found in the sidebar. */
export async function openSession(page, dsh, sessionId, title = `Session ${sessionId.slice(-6)}`) {
  await dsh.rpc('session.rename', { sessionId, title })
  await clickSession(page, title)
}

/** A session's row in the sidebar, once whatever hides it has been unfolded. */
export async function sessionRow(page, title) {
  const row = page
    .getByRole('treeitem')
    .filter({ has: page.getByText(title, { exact: true }) })
    .last()
  const more = page.getByRole('button', { name: /^(Show \d* ?more|展开其余)/ })
  const closedGroup = page.locator('[role="treeitem"][aria-expanded="false"]:not(.pl *)')
  await until(async () => {
    if (await row.isVisible()) return true
    const opener = more.or(closedGroup).first()
    // The list may be redrawn under the click, which is then tried again.
    if (await opener.isVisible()) await opener.click({ timeout: 2000 }).catch(() => {})
  }, `the session "${title}" in the sidebar`).catch(withPageState(page))
  return row
}

/** Unlike a rename, this does not resume the session. */
export async function clickSession(page, title) {
  await (await sessionRow(page, title)).click()
  await page.locator('header nav').getByText(title, { exact: true }).waitFor()
}

export const openTab = (page, name) => page.getByRole('tab', { name, exact: true }).click().catch(withPageState(page))

/**
 * Opens the mode picker that reads `from`, and runs `use` on its entry `to`. A page that is still starting redraws the
 * picker, which closes it, so it is opened again until `use` gets through.
 */
export function inModePicker(page, from, to, use) {
  const entry = page.getByRole('menuitem', { name: to })
  return until(async () => {
    if ((await page.getByRole('menuitem').count()) === 0) await page.getByRole('button', { name: from }).click()
    return use(entry).then(
      () => true,
      (error) => {
        if (error.name !== 'TimeoutError') throw error
      },
    )
  }, `${to} in the mode picker`).catch(withPageState(page))
}

export const pickMode = (page, from, to) => inModePicker(page, from, to, (entry) => entry.click({ timeout: 10_000 }))

/** dsh slides its sidebar shut at this width. Until it has, text wraps anew and dialogs are drawn wrongly. */
export async function narrowWindow(page, height = 700) {
  await page.setViewportSize({ width: 800, height })
  await page.waitForFunction(
    () =>
      document.querySelector('header nav').getBoundingClientRect().x < 100 &&
      !document.getAnimations().some((animation) => animation instanceof CSSTransition),
  )
}

export async function openSettings(page) {
  const name = /^(Settings|设置)$/
  const menu = page.getByRole('button', { name: /^(Account menu|账号菜单)$/ })
  await page.getByRole('button', { name }).or(menu).click()
  // dsh 0.2.1 has Settings in a menu.
  if (await menu.count()) await page.getByRole('menuitem', { name: /^(Settings|设置)/ }).click()
  await page
    .getByRole('dialog')
    .getByText(/^(Prompt Lab|提示词实验室)$/)
    .first()
    .click()
  await page.locator('.pl-settings-features').waitFor()
}

/** Saves a picture under test/.artifacts/screenshots/. */
export const screenshot = (page, name) => page.screenshot({ path: join(ARTIFACTS, 'screenshots', `${name}.png`) })

/** What axe-core finds serious or critical in our own elements, one line each. */
export async function accessibilityFaults(page) {
  await page.evaluate(readFileSync(join(ROOT, 'dev/node_modules/axe-core/axe.min.js'), 'utf8'))
  const { violations } = await page.evaluate(() => globalThis.axe.run('.pl'))
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`))
}
