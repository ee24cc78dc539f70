import { writeLog } from '../../rig/make-log-writer.ts'

/** Two turns with one of everything: a retry, reasoning, a tool, a stall, a compaction, an unknown event, a cancel. */
export function scriptedRun({
  format = 4,
  prompt = 'List the files',
  tool = 'bash',
  result = 'a.txt\nb.txt',
  answer = ['There', ' are', ' two', ' files 🦊', '.'],
  id = 'call-1',
} = {}) {
  const call = { type: 'tool-call', id, name: tool, parts: ['', '{"command":', '"ls"}'] }
  return writeLog({ format, id: `session-${id}` }, (log) => {
    log.startTurn(prompt)
    log.startStep()
    log.wait(200)
    log.failedAttempt([{ type: 'text', parts: ['Lo', 'st'] }])
    log.wait(400)
    log.reply([{ type: 'reasoning', parts: ['I', ' should', ' look'], gaps: [0, 3000] }, call])
    log.runTool(call, result, 1500)
    log.endStep()
    log.startStep()
    log.wait(600)
    log.reply([{ type: 'text', parts: answer }])
    log.endStep()
    log.endTurn()
    log.event('compaction/summary', { summary: [{ type: 'text', text: 'Two files were found.' }] })
    log.event('future/thing', {}, { ignorable: true })
    log.wait(60_000)
    log.startTurn('再说一遍')
    log.startStep()
    log.wait(300)
    log.reply([{ type: 'text', parts: ['有', '两个'] }], { cancelled: true })
    log.endStep()
    log.endTurn('aborted')
  })
}
