// DeepSeek ships the newer releases whole only as one executable inside a Python wheel. That executable cannot serve
// the web page as it is, so its packages are copied out, and the one that is missing or misplaced is put right.
import { spawnSync } from 'node:child_process'
import { cpSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { npmPack, run } from './run.ts'

/** Something that the user has to put right. Its message is printed without a stack. */
export class SetupError extends Error {
  name = 'SetupError'
}

interface Wheel {
  /** The `node_modules` folder inside the executable. */
  packages: string
  /** Mends the copy of that folder, `modules`. `work` is a folder for temporary files. */
  repair(modules: string, work: string): void
}

const WHEELS: Record<string, Wheel> = {
  '0.2.1-rc.2': {
    packages: '/snapshot/node/node_modules',
    // The directory picker is nested where the workspace controller cannot find it.
    repair(modules) {
      const scope = join(modules, '@deepseek-ai/dsh/node_modules/@deepseek-ai')
      const picker = 'dsh-host-directory-picker'
      cpSync(join(scope, `${picker}-browse/node_modules/@deepseek-ai`, picker), join(scope, picker), {
        recursive: true,
      })
    },
  },
  '0.1.5-rc.1': {
    packages: '/snapshot/deepseek-harness/python/sdk-runtime/src/deepseek_harness_runtime/runtime/node/node_modules',
    // The wheel lacks the package that writes session titles, and npm's first version of it is 0.1.5-rc.2.
    repair(modules, work) {
      const name = '@deepseek-ai/dsh-session-title-llm'
      const tarball = npmPack(work, [`${name}@0.1.5-rc.2`])
      mkdirSync(join(modules, name), { recursive: true })
      run('tar', ['-xzf', join(work, tarball), '-C', join(modules, name), '--strip-components=1'])
    },
  },
}

/** The command of a Python that has pip, if there is one. */
export const findPython = (): string | undefined =>
  ['python3', 'python'].find((name) => spawnSync(name, ['-m', 'pip', '--version']).status === 0)

function fetchExecutable(release: string, work: string): string {
  const python = findPython()
  if (!python) throw new SetupError(`dsh ${release} comes in a Python wheel, so getting it needs Python with pip.`)
  console.log(`Getting dsh ${release}…`)
  const wheel = `deepseek-harness-runtime-bin==${release.replace('-rc.', 'rc')}`
  run(python, ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', join(work, 'wheel'), wheel])
  const files = globSync(join(work, 'wheel/*/runtime/deepseek-harness-sdk-runtime-*'))
  const executable = files.find((path) => /64(\.exe)?$/.test(path))
  if (!executable) throw new SetupError(`The wheel ${wheel} holds no dsh executable.`)
  return executable
}

/** dsh's glob and grep tools run ripgrep, which the wheel keeps beside the executable and not in its package. */
function addRipgrep(executable: string, modules: string): void {
  const suffix = process.platform === 'win32' ? '.exe' : ''
  const to = join(modules, `@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg${suffix}`)
  cpSync(`${executable.replace(/\.exe$/, '')}-rg${suffix}`, to)
}

/** Fetches `release` and puts its `node_modules` in `folder`, which appears only once it is complete. */
export function unpackWheel(release: string, folder: string): void {
  mkdirSync(dirname(folder), { recursive: true })
  const work = mkdtempSync(`${folder}-`)
  try {
    const executable = fetchExecutable(release, work)
    const modules = join(work, 'tree', 'node_modules')
    const plugin = pathToFileURL(join(import.meta.dirname, 'copy-packages.mjs')).href
    const row = { id: 'copy', name: plugin, config: { from: WHEELS[release].packages, to: modules } }
    writeFileSync(join(work, 'patch.yml'), JSON.stringify([{ insert: [row] }]))
    const env = { PATH: process.env.PATH, HOME: work, DSH_HOME: join(work, 'home'), DSH_TELEMETRY_DISABLED: '1' }
    run(executable, ['--profile', 'sdk-minimal', '--patch', join(work, 'patch.yml')], { env })
    WHEELS[release].repair(modules, work)
    addRipgrep(executable, modules)
    renameSync(dirname(modules), folder)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}
