import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { curlCommand } from '../../src/frame/curl.ts'
import { frameAnswer, requestFile } from '../../src/frame/export.ts'
import { select } from '../../src/frame/select.ts'
import { parseLog } from '../../src/log/index.ts'
import { writeLog } from '../rig/make-log-writer.ts'

const PASSWORD = 'hunter' + 2

function turn(log, prompt, reply) {
  log.startTurn(prompt)
  log.startStep()
  log.reply([{ type: 'text', parts: [reply] }])
  log.endStep()
  log.endTurn()
}

const log = parseLog(
  writeLog({ format: 4 }, (log) => {
    turn(log, `my password is ${PASSWORD}`, `I logged in with \`${PASSWORD}\``)
    turn(log, 'Go on', 'Done')
  }),
)

function assertMaskedEverywhere(selection) {
  const copies = [frameAnswer(selection, true), requestFile(selection, true), curlCommand(selection, true, {})]
  for (const copy of copies.map((each) => JSON.stringify(each))) {
    assert.not.match(copy, PASSWORD)
    assert.match(copy, 'I logged in with `[REDACTED_SECRET]`')
  }
}

test('every copy of a request masks a secret that a reply repeats', () => {
  for (const as of ['neutral', 'chat', 'messages']) assertMaskedEverywhere(select(log, { as }))
})

test('so it does when the message with the label is no longer sent', () => {
  const surface = log.surface.filter(({ message }) => !JSON.stringify(message).includes('my password'))
  assertMaskedEverywhere(select({ ...log, surface }, { next: true }))
})

test.run()
