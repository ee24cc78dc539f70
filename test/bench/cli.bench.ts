// Whole runs of the built command. The floor is a Node process that reads the plain log and parses each line.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installedBundle } from '../../dev/bundle.ts'
import { ROOT, scratch } from '../../dev/paths.ts'
import { zip, zstdFrames } from '../core/log/containers.ts'
import { makeLog } from '../rig/make-log.ts'
import { bestOf } from './measure.ts'
import { createGrowth, SEED, SHAPES } from './sizes.ts'

const FLOOR = "fs.readFileSync('log', 'utf8').split('\\n').map((line) => line && JSON.parse(line))"
const COMMANDS = [
  'stats log --json',
  'stats log.zstd --json',
  'stats log.zip --json',
  'replay log --instant',
  'replay log --only text --instant',
  'compare log log',
  'export log -o out.html',
  'request log --next',
]
const cwd = scratch()
const time = (...args) =>
  bestOf(3, () =>
    execFileSync(process.execPath, args, { cwd, env: { DSH_HOME: cwd }, stdio: 'pipe', maxBuffer: 2 ** 30 }),
  )

const timeCommand = (command) => time(join(ROOT, 'lib/cli.js'), ...command.split(' '))
const growth = createGrowth()

installedBundle()
for (const [shape, format] of [['mixed', 0], ...Object.keys(SHAPES).map((shape) => [shape, 4])]) {
  for (const deltas of SHAPES[shape]) {
    const text = makeLog({ deltas, format, shape, seed: SEED })
    writeFileSync(join(cwd, 'log'), text)
    // dsh writes a frame every 200 ms, which is about two rows of format 0.
    writeFileSync(join(cwd, 'log.zstd'), Buffer.concat(zstdFrames(text, format === 0 ? 2 : 8)))
    writeFileSync(join(cwd, 'log.zip'), zip({ 'session.jsonl': text }))
    const floor = await time('-e', FLOOR)
    for (const command of COMMANDS) growth.add(`${format}, ${shape}: ${command}`, await timeCommand(command), floor)
  }
  growth.print()
}

let stored = 0
for (const count of [10, 100, 1000]) {
  for (; stored < count; stored++) {
    const id = `session-${stored}`
    const folder = join(cwd, 'sessions/project', id)
    mkdirSync(folder, { recursive: true })
    const frames = zstdFrames(makeLog({ deltas: 3000, format: 0, id, seed: SEED + stored }), 8)
    writeFileSync(join(folder, 'session.jsonl.zstd'), Buffer.concat(frames))
  }
  const floor = await time('-e', "fs.globSync('sessions/*/*/*').forEach((file) => fs.readFileSync(file))")
  growth.add('list of 10 to 1,000 sessions, over reading their files', await timeCommand('list'), floor)
}
growth.print()
