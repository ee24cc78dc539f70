import { parseArgs } from 'node:util'
import { errorMessage } from '../core/error-message.ts'
import { VERSION } from '../core/version.ts'
import type { Command, Flags } from './command.ts'
import { isLogDescriptor } from './log-guard.ts'
import { table, warn, write } from './terminal.ts'

/** Each is evaluated only when it runs, which keeps the start short. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  replay: async () => (await import('./replay.ts')).replay,
  stats: async () => (await import('./stats.ts')).stats,
  usage: async () => (await import('./usage.ts')).usage,
  compare: async () => (await import('./compare.ts')).compare,
  export: async () => (await import('./export.ts')).exportCommand,
  request: async () => (await import('./request.ts')).request,
  rerun: async () => (await import('./rerun.ts')).rerunCommand,
  why: async () => (await import('./why.ts')).whyCommand,
  check: async () => (await import('./check.ts')).checkCommand,
  list: async () => (await import('./list.ts')).list,
}

const TROUBLE = 2
const ABOUT_LOGS =
  "A log is a file (plain, .zstd or .zip), a session's folder, a session's id, or - for standard input."

const usageOf = (name: string, command: Command) => [name, ...command.operands].join(' ')
const indented = (rows: string[][]) =>
  table(rows)
    .map((row) => `  ${row}\n`)
    .join('')

async function overview(): Promise<string> {
  const rows = await Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) => [usageOf(name, await load()), (await load()).summary]),
  )
  return `Usage: promptlab COMMAND [options]\n\n${indented(rows)}\n${ABOUT_LOGS}\nSee also: promptlab COMMAND --help, promptlab --version\n`
}

function helpOf(name: string, command: Command): string {
  const footer = command.operands.some((operand) => !operand.startsWith('FILE')) ? `\n${ABOUT_LOGS}\n` : ''
  return `Usage: promptlab ${usageOf(name, command)} [options]\n\n${command.summary}.\n\n${indented(command.help)}${footer}`
}

async function main([name, ...args]: string[]): Promise<void> {
  if (name === undefined) throw new Error(`Name a command.\n${(await overview()).trimEnd()}`)
  if (['--help', '-h', 'help'].includes(name)) return write(await overview())
  if (['--version', '-v', '-V'].includes(name)) return write(`${VERSION}\n`)
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`There is no command "${name}". See promptlab --help.`)
  const command = await COMMANDS[name]()
  const options = { ...command.options, help: { type: 'boolean', short: 'h' } } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  if (values.help) return write(helpOf(name, command))
  const extra = positionals.length - command.operands.length
  if (extra < 0 || (extra > 0 && !command.operands.at(-1)?.endsWith('...')))
    throw new Error(`Usage: promptlab ${usageOf(name, command)} [options]`)
  return command.run(positionals, values as Flags)
}

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(error.message)
  process.exit(error.code === 'EPIPE' ? undefined : TROUBLE)
})

// Without a listener, Node would exit with 1, which `compare` uses for a difference.
process.stderr.on('error', () => {})

try {
  // A message about it would itself go into the log.
  if (isLogDescriptor(process.stderr.fd)) process.exit(TROUBLE)
  if (isLogDescriptor(process.stdout.fd)) throw new Error('Standard output is a session log, so nothing was written.')
  await main(process.argv.slice(2))
} catch (error) {
  warn(errorMessage(error))
  process.exitCode = TROUBLE
}
