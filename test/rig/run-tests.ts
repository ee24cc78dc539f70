// Runs each uvu file in a process of its own, a few at a time. Arguments keep the files whose path contains one of them.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { promisify, stripVTControlCharacters } from 'node:util'
import { installedBundle } from '../../dev/bundle.ts'
import { RELEASES } from '../../dev/releases.ts'

const FILE_TIMEOUT_MS = 420_000
const filters = process.argv.slice(2)
const isContract = (file) => /contract/.test(file)
/** The leak test knows our timers by their script's URL, which dsh shares among plugins by their number. */
const needsEveryPanel = (file) => isContract(file) || /first-start|faults-leaks/.test(file)
const isEndToEnd = (file) => /e2e|contract/.test(file)
const files = globSync('test/**/*.test.ts', { exclude: (path) => path.includes('node_modules') })
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  // The slowest files start first, so that no worker is left alone with one at the end.
  .sort((a, b) => isContract(b) - isContract(a) || isEndToEnd(b) - isEndToEnd(a) || statSync(b).size - statSync(a).size)
if (files.length === 0) throw new Error(`No test file matches ${filters.join(', ')}`)

// Once and here, so that no two files build or install at the same time. The browser is installed meanwhile.
const findBrowser = `(await import(${JSON.stringify(import.meta.resolve('./chromium.ts'))})).chromiumPath()`
const browserFound = once(
  spawn(process.execPath, ['--input-type=module', '-e', findBrowser], { stdio: 'inherit' }),
  'exit',
)
installedBundle()
if (files.some(isContract)) RELEASES.forEach((release) => installedBundle(release))
if ((await browserFound)[0] !== 0) process.exit(1)
process.env.PROMPTLAB_KEEP_BUNDLE = '1'

const totals = { passed: 0, failed: 0 }
const sum = (output, label) =>
  [...output.matchAll(new RegExp(`^ +${label}: +(\\d+)$`, 'gm'))].reduce((total, match) => total + Number(match[1]), 0)

async function runFile(file) {
  const started = performance.now()
  const result = await promisify(execFile)(process.execPath, [file], {
    env: { ...process.env, PROMPTLAB_LEAN: needsEveryPanel(file) ? '' : '1' },
    timeout: FILE_TIMEOUT_MS,
    maxBuffer: 2 ** 26,
  }).catch((error) => error)
  const output = stripVTControlCharacters(result.stdout + result.stderr)
  const passed = sum(output, 'Passed')
  const ok = !(result instanceof Error) && passed > 0 && passed === sum(output, 'Total') && sum(output, 'Skipped') === 0
  totals.passed += passed
  if (!ok) totals.failed += Math.max(1, sum(output, 'Total') - passed)
  console.log(
    `${ok ? 'ok  ' : 'FAIL'} ${file} (${passed} passed in ${((performance.now() - started) / 1000).toFixed(1)} s)`,
  )
  if (!ok) console.log(result.killed ? `${output}\nStopped after ${FILE_TIMEOUT_MS / 1000} s.` : output)
}

async function work() {
  for (let file; (file = files.shift());) await runFile(file)
}

await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work))
console.log(`${totals.passed} passed, ${totals.failed} failed`)
process.exitCode = totals.failed === 0 ? 0 : 1
