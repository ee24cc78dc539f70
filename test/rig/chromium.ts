import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import { ROOT } from '../../dev/paths.ts'

/** Playwright is in the manifest of dev/, where an import from test/ would not find it. */
export const { chromium } = createRequire(join(ROOT, 'dev/package.json'))('playwright-core')

/** The headless shell comes first, as it loads dsh's page with a third less processor time. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const USUAL_PLACES = [
  '/usr/bin/chromium',
  '/opt/google/chrome/chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]
/** Without them the editor is not monospaced and Chinese is drawn as boxes, which changes pictures and timings. */
const FONTS = ['fonts-liberation', 'fonts-noto-cjk']

function find() {
  const onPath = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path))
}

function install() {
  const run = (command, ...args) =>
    execFileSync(command, args, {
      stdio: 'inherit',
      timeout: 600_000,
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    })
  console.log('Found no Chrome or Chromium, so installing one.')
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update', '-qq')
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium-headless-shell', ...FONTS)
  } else run(process.execPath, join(ROOT, 'dev/node_modules/playwright-core/cli.js'), 'install', 'chromium')
}

/** The browser named by CHROME_PATH, else one that is found, else one that is installed now. */
export function chromiumPath() {
  const chosen = process.env.CHROME_PATH
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH names ${chosen}, which does not exist.`)
  const path = chosen || find() || (install(), find())
  if (!path) throw new Error('Could not install Chromium. Set CHROME_PATH to a Chrome or Chromium program.')
  return path
}
