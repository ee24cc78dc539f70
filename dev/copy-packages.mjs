// A plugin for dsh's own executable, inside which its packages can be read as files, though not by `fs.cp`.
import fs from 'node:fs'
import { join } from 'node:path'

function copy(from, to) {
  if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from))
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name))
}

export function apply(_ctx, { from, to }) {
  copy(from, to)
  process.exit(0)
}
