// Whole runs of the built command. The floor is a Node process that reads the plain log and parses each line.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zip, zstdFrames } from '../log/containers.ts'
import { installedBundle } from '../rig/bundle.ts'
import { makeLog } from '../rig/make-log.ts'
import { ROOT, scratch } from '../rig/paths.ts'
import { bestOf, report } from './measure.ts'

const FLOOR = "fs.readFileSync('log', 'utf8').split('\\n').map((line) => line && JSON.parse(line))"
const COMMANDS = [
  'stats log --json',
  'stats log.zstd --json',
  'stats log.zip --json',
  'replay log --instant',
  'replay log --only text --instant',
  'compare log log',
  'export log -o out.html',
]
const cwd = scratch()
const time = (...args) => bestOf(3, () => execFileSync(process.execPath, args, { cwd, maxBuffer: 2 ** 30 }))

installedBundle()
const cases = [
  [10_000, 0, 'mixed'],
  [100_000, 0, 'mixed'],
  [1_000_000, 0, 'mixed'],
  [1_000_000, 4, 'mixed'],
  [1_000_000, 4, 'cjk'],
  [1_000_000, 4, 'long-line'],
  [60_000, 4, 'tiny-turns'],
]
for (const [deltas, format, shape] of cases) {
  const text = makeLog({ deltas, format, shape })
  writeFileSync(join(cwd, 'log'), text)
  // dsh writes a frame every 200 ms, which is about two rows of format 0.
  writeFileSync(join(cwd, 'log.zstd'), Buffer.concat(zstdFrames(text, format === 0 ? 2 : 8)))
  writeFileSync(join(cwd, 'log.zip'), zip({ 'session.jsonl': text }))
  const floor = await time('-e', FLOOR)
  for (const command of COMMANDS) {
    const ours = await time(join(ROOT, 'lib/cli.js'), ...command.split(' '))
    report(`format ${format}, ${deltas / 1000}k ${shape}: ${command}`, ours / floor, {
      detail: `${Math.round(ours)} ms, floor ${Math.round(floor)} ms`,
    })
  }
}
