// A dsh plugin that copies dsh's packages out of its executable, for `wheel.ts`. The executable loads it, so it is
// plain JavaScript. It copies file by file, because `fs.cp` cannot read the executable's embedded files.
import fs from 'node:fs'
import { join } from 'node:path'

/**
 * @param {string} from
 * @param {string} to
 * @returns {void}
 */
function copy(from, to) {
  if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from))
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name))
}

/**
 * @param {unknown} _ctx
 * @param {{ from: string, to: string }} config
 */
export function apply(_ctx, { from, to }) {
  copy(from, to)
  process.exit(0)
}
