import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { parseLog } from '../../../src/core/log/index.ts'
import { bodyOf, usedLayout } from '../../../src/core/request/rebuild.ts'
import { applyEdits, replacementEdits } from '../../../src/core/trial/apply-edits.ts'
import { STAND_IN_TEXT } from '../../../src/core/trial/edit-messages.ts'
import { cutRange, dropPart, EditError } from '../../../src/core/trial/edit.ts'
import {
  editableCompletion,
  editableRequest,
  editableTexts,
  sharedPrefixTokens,
  wireRequest,
} from '../../../src/core/trial/editable.ts'
import { makeLog } from '../../rig/make-log.ts'
import {
  call,
  developer,
  header,
  inHistory,
  logOf,
  reply,
  result,
  selectIn,
  system,
  text,
  tool,
  user,
} from '../request/support.ts'

const signed = {
  replayState: {
    response: { kind: 'deepseek-messages', version: 1, model: 'flash' },
    blocks: [{ type: 'reasoning', signature: 'signed' }, { type: 'tool-call' }, { type: 'tool-call' }],
  },
}
const rebuilt = selectIn(
  logOf(
    system('Be brief. Clean up.'),
    user('Read a and b 🦊'),
    header({ tools: [tool('run', 'Runs a command.')] }, 'initial'),
    inHistory,
    reply([{ type: 'reasoning', text: 'Both.' }, call('a', '{"path":"a \\"x\\""}'), call('b')], signed),
    result('a', 'Text of a'),
    result('b', [text('Text of b'), { type: 'image', attachment: { attachmentId: 'one', mediaType: 'image/png' } }]),
    reply('Read.'),
    header({ tools: [tool('run', 'Runs a command.'), tool('late')] }),
    developer('tool-addition', 'late'),
    user('Go on'),
    reply('Done.', { replayState: { response: signed.replayState.response, blocks: [{ type: 'text' }] } }),
  ),
).rebuilt
const request = editableRequest(rebuilt)
const [SYSTEM, RUN, PROMPT, CALLS, RESULT_A, RESULT_B, READ, ANNOUNCEMENT, LATE, LAST] = request.parts.keys()

const bodyAfter = (edits, settings?) =>
  JSON.parse(JSON.stringify(wireRequest(applyEdits(request, edits, settings)).body))
const typesIn = ({ messages }) => messages.map(({ role, content }) => `${role}: ${content.map(({ type }) => type)}`)

/** The rules by which DeepSeek and Anthropic refuse a conversation, for a body of either protocol. */
function assertValid({ layout, body }) {
  const spoken = body.messages.filter(({ role }) => role !== 'system')
  assert.equal(spoken[0].role, 'user')
  assert.notEqual(spoken.at(-1).role, 'assistant')
  let waiting = []
  for (const [at, message] of spoken.entries()) {
    const blocks = layout === 'messages' ? message.content : []
    assert.ok(layout === 'chat' || blocks.length > 0)
    assert.ok(blocks.every((block) => block.type !== 'text' || block.text.trim()))
    const answered = [message.tool_call_id ?? [], blocks.flatMap((block) => block.tool_use_id ?? [])].flat()
    for (const id of answered) assert.equal(waiting.shift(), id)
    if (message.role !== 'tool') assert.deepEqual(waiting, [])
    if (message.role !== 'assistant') continue
    assert.notEqual(spoken[at - 1].role, 'assistant')
    waiting = (message.tool_calls ?? blocks.filter(({ type }) => type === 'tool_use')).map(({ id }) => id)
  }
  assert.deepEqual(waiting, [])
  const announced = body.messages.flatMap(({ content }) => content).flatMap((block) => block.tool?.name ?? [])
  assert.deepEqual(
    announced,
    (body.tools ?? []).filter((each) => each.defer_loading).map(({ name }) => name),
  )
  assert.doesNotMatch(JSON.stringify(body), /\\ud[89a-f]/)
}

const logged = (format) => selectIn(parseLog(makeLog({ format, messages: 14 }))).rebuilt

test('with no edit, the body is the recorded one in every log format', () => {
  for (const recorded of [0, 1, 2, 3, 4].map(logged)) {
    const { layout, body } = wireRequest(applyEdits(editableRequest(recorded), []))
    assert.equal(layout, usedLayout(recorded).layout)
    assert.deepEqual({ ...body, max_tokens: undefined }, bodyOf(recorded, layout))
  }
})

test('any drops and cuts leave a request that both protocols accept, and the original as it was', () => {
  for (const recorded of [rebuilt, logged(0), logged(4)]) {
    for (const original of ['chat', 'messages'].map((layout) => editableRequest(recorded, layout))) {
      const before = JSON.stringify(original)
      const cut = fc
        .tuple(fc.constantFrom(...editableTexts(original).filter(({ isJson }) => !isJson)), fc.nat(20), fc.nat(400))
        .map(([place, from, length]) => {
          const within = (offset) => Math.min(offset, place.text.length)
          return cutRange(place, from % 2 ? 0 : within(from), within(from + length))
        })
      const edits = fc.array(fc.oneof(fc.nat(original.parts.length - 1).map(dropPart), cut), { maxLength: 20 })
      fc.assert(
        fc.property(edits, (each) => assertValid(wireRequest(applyEdits(original, each)))),
        { seed: 17, numRuns: 200 },
      )
      assertValid(wireRequest(applyEdits(original, [...original.parts.keys()].map(dropPart))))
      assert.equal(JSON.stringify(original), before)
    }
  }
})

test('a dropped reply takes its results along, and a dropped result its call', () => {
  assert.deepEqual(typesIn(bodyAfter([dropPart(CALLS)])).slice(0, 3), ['user: text', 'assistant: text', 'user: text'])
  const { messages } = bodyAfter([dropPart(RESULT_A)])
  assert.deepEqual(messages[1].content, [
    { type: 'thinking', thinking: 'Both.', signature: 'signed' },
    { type: 'tool_use', id: 'b', name: 'run', input: {} },
  ])
  assert.deepEqual(bodyAfter([dropPart(RESULT_A), dropPart(RESULT_B)]), bodyAfter([dropPart(CALLS)]))
})

test('a stand-in appears only where the user would otherwise not speak', () => {
  assert.equal(bodyAfter([dropPart(PROMPT)]).messages[0].content[0].text, STAND_IN_TEXT)
  assert.equal(bodyAfter([dropPart(LAST)]).messages.at(-2).content[0].text, STAND_IN_TEXT)
  assert.ok(!JSON.stringify(bodyAfter([dropPart(READ), dropPart(LAST)])).includes(STAND_IN_TEXT))
})

test('a deferred tool and its announcement go together', () => {
  assert.deepEqual(bodyAfter([dropPart(LATE)]), bodyAfter([dropPart(ANNOUNCEMENT)]))
  assert.equal(bodyAfter([dropPart(LATE)]).tools.length, 1)
})

test('cuts may overlap, and change only their own text', () => {
  const place = { part: SYSTEM, passage: 0 }
  const cuts = [cutRange(place, 12, 19), cutRange(place, 9, 14), cutRange({ part: RUN, passage: 0 }, 4, 14)]
  const expected = bodyAfter([])
  expected.system = 'Be brief.'
  expected.tools[0].description = 'Runs.'
  assert.deepEqual(bodyAfter(cuts), expected)
})

test('reworded reasoning loses its signature', () => {
  const [thinking] = bodyAfter(replacementEdits(request, 'Both', 'One')).messages[1].content
  assert.deepEqual(thinking, { type: 'thinking', thinking: 'One.' })
})

test('a replacement reaches every place, and arguments stay JSON', () => {
  assert.equal(replacementEdits(request, 'Text of', '').length, 2)
  const [, first] = bodyAfter(replacementEdits(request, '"x"', 'two\n"lines"')).messages[1].content
  assert.deepEqual(first.input, { path: 'a two\n"lines"' })
  assert.throws(() => bodyAfter([cutRange({ part: CALLS, passage: 1 }, 0, 1)]), /call to run are not a JSON object/)
})

test('a place that the request lacks is refused', () => {
  for (const edit of [
    dropPart(99),
    cutRange({ part: SYSTEM, passage: 1 }, 0, 0),
    cutRange({ part: RUN, passage: 0 }, 0, 16),
  ]) {
    assert.throws(() => applyEdits(request, [edit]), EditError)
  }
})

test('an image goes over HTTP as a line of text, never as made-up bytes', () => {
  assert.ok(!JSON.stringify(bodyAfter([])).includes('base64'))
})

test('settings change, and another model shares no cached prefix', () => {
  const body = bodyAfter([], { model: 'pro', effort: 'off', temperature: 0 })
  assert.deepEqual([body.model, body.thinking, body.temperature], ['pro', { type: 'disabled' }, 0])
  const shared = (edits, settings?) => sharedPrefixTokens(request, applyEdits(request, edits, settings))
  assert.equal(shared([], { model: 'pro' }), 0)
  assert.equal(shared([cutRange({ part: SYSTEM, passage: 0 }, 8, 19)]), 2)
  assert.ok(shared([dropPart(READ)]) > shared([dropPart(RUN)]) && shared([dropPart(READ)]) < shared([]))
})

test('a raw completion is edited as its prompt and its suffix', () => {
  const raw = editableCompletion({ model: 'base', prompt: 'Once upon', suffix: 'end', max_tokens: 9, stream: true })
  const { body } = applyEdits(raw, [cutRange({ part: 0, passage: 0 }, 4, 9), dropPart(1)], { temperature: 1 })
  assert.equal(JSON.stringify(body), '{"model":"base","prompt":"Once","max_tokens":9,"stream":true,"temperature":1}')
  assert.throws(() => applyEdits(raw, [], { effort: 'high' }), /no reasoning effort/)
})

test.run()
