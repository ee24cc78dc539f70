// Installs the development tools when their lockfile has changed, then runs the script that is its first argument.
// It is plain JavaScript, so that a Node that is too old gets as far as saying so.
import { delimiter, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { installLocked } from './install.mjs'

if (Number.parseInt(process.versions.node) < 26) {
  console.error(`dsh-promptlab needs Node 26 or later, and this is Node ${process.versions.node}.`)
  process.exit(1)
}

const [script] = process.argv.splice(2, 1)
// `--dsh` goes into the environment, where the processes that the script starts find it too.
const at = process.argv.findIndex((argument) => /^--dsh(=|$)/.test(argument))
if (at >= 0) {
  const [flag] = process.argv.splice(at, 1)
  process.env.PROMPTLAB_DSH = flag.slice('--dsh='.length) || process.argv.splice(at, 1)[0] || flag
}

process.env.PATH = join(import.meta.dirname, 'node_modules', '.bin') + delimiter + process.env.PATH
try {
  installLocked(
    import.meta.dirname,
    'package-lock.json',
    'npm ci --include=dev --ignore-scripts=false --loglevel=error',
  )
  await import(pathToFileURL(resolve(script)).href)
} catch (error) {
  console.error(error instanceof Error && error.name === 'SetupError' ? error.message : error)
  process.exit(1)
}
