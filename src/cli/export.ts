import { exportHtml } from '../core/timeline/export.ts'
import { record } from '../core/timeline/recorder.ts'
import { readScript } from '../harness/scripts.ts'
import type { Command, Flags } from './command.ts'
import { openLog } from './open-log.ts'
import { saveFile } from './save-file.ts'
import { write } from './terminal.ts'

function turnRange({ turns = '1-' }: Flags): { fromTurn?: number; toTurn?: number } {
  const [, from, dash, to] = /^(\d+)(-)?(\d+)?$/.exec(String(turns)) ?? []
  if (!from) throw new Error(`--turns takes a turn or a range such as 3, 2-5 or 4-, not "${turns}".`)
  return { fromTurn: from === '1' ? undefined : Number(from), toTurn: dash && !to ? undefined : Number(to ?? from) }
}

export const exportCommand: Command = {
  summary: 'Write one HTML file that replays a session offline',
  operands: ['LOG'],
  options: { output: { type: 'string', short: 'o' }, turns: { type: 'string' }, 'no-mask': { type: 'boolean' } },
  help: [
    ['-o, --output FILE', 'Where to write it; - is standard output'],
    ['--turns RANGE', 'Only these turns: 3, 2-5 or 4-'],
    ['--no-mask', 'Leave secrets in'],
  ],
  async run([name], flags) {
    const { output } = flags
    if (typeof output !== 'string' || output === '') throw new Error('Name the file to write with -o FILE.')
    const options = { ...turnRange(flags), mask: !flags['no-mask'] }
    const tape = record(await openLog(name))
    const html = exportHtml(tape, options, await readScript('player'))
    await (output === '-' ? write(html) : saveFile(output, html))
  },
}
