import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { curlCommand } from '../../../src/core/request/curl.ts'
import { causeOfParting } from '../../../src/core/request/difference.ts'
import { requestAnswer, requestFile, requestMasker } from '../../../src/core/request/export.ts'
import { select } from '../../../src/core/request/select.ts'
import { writeLog } from '../../rig/make-log-writer.ts'
import { header, logOf, reply, selectIn, user } from './support.ts'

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
  const copies = [requestAnswer(selection, true), requestFile(selection, true), curlCommand(selection, true, {})]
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

const withLabelInSystem = (prompt) => logOf(header({ system: `DB_PASSWORD=${PASSWORD}` }), user(prompt), reply())

test('one part of a request loses a secret whose label is in another', () => {
  const text = `Try ${PASSWORD}`
  for (const { rebuilt } of [select(log, {}), selectIn(withLabelInSystem(text))]) {
    assert.is(requestMasker(rebuilt, text).redact(text), 'Try [REDACTED_SECRET]')
  }
})

test('so does the difference between two requests', () => {
  const attempts = ['now', 'later'].map((when) => withLabelInSystem(`Try ${PASSWORD} ${when}`).attempts[0])
  const { a, b } = causeOfParting(...attempts).request
  assert.equal([a, b], ['Try [REDACTED_SECRET] now', 'Try [REDACTED_SECRET] later'])
})

test.run()
