// Rare cases of the wire layouts. test/features/preview/proof.e2e.test.ts compares the common ones with what dsh really sends.
import assert from 'node:assert/strict'
import { test } from 'uvu'
import { parseLog } from '../../../src/core/log/index.ts'
import { makeLog } from '../../rig/make-log.ts'
import {
  answerOf,
  call,
  CONFIG,
  developer,
  failed,
  header,
  inHistory,
  logOf,
  reply,
  result,
  system,
  text,
  tool,
  user,
} from './support.ts'

const messagesOf = (...events) => answerOf(logOf(...events, reply()), { as: 'messages' }).body
const roles = ({ messages }) => messages.map(({ role }) => role)
const signed = (blocks, model = 'flash') => ({
  model,
  replayState: { response: { kind: 'deepseek-messages', version: 1, model }, blocks },
})
const image = { type: 'image', attachment: { attachmentId: 'sha256:abc', mediaType: 'image/png' } }

test('Messages: neighbours merge, results come first, and empty text is left out', () => {
  const config = { ...CONFIG, temperature: 0, stop: ['END'] }
  const body = messagesOf(
    header({ config, tools: [tool('run')] }),
    system('Be brief.'),
    user('Hello'),
    user(''),
    user('Context'),
    reply([call('a', '{"x":1}'), call('b', '[1]'), call('c', '{"cut')]),
    user('Steering'),
    result('a', 'One', { isError: false }),
    result('b', ''),
    result('c', 'No', { isError: true }),
  )
  const use = (id, input) => ({ type: 'tool_use', id, name: 'run', input })
  assert.deepEqual(body, {
    model: 'flash',
    stream: true,
    messages: [
      { role: 'user', content: [text('Hello'), text('Context')] },
      { role: 'assistant', content: [use('a', { x: 1 }), use('b', {}), use('c', {})] },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'a', content: [text('One')], is_error: false },
          { type: 'tool_result', tool_use_id: 'b', content: [] },
          { type: 'tool_result', tool_use_id: 'c', content: [text('No')], is_error: true },
          text('Steering'),
        ],
      },
    ],
    max_tokens: 100,
    thinking: { type: 'enabled' },
    output_config: { effort: 'high' },
    system: 'Be brief.',
    temperature: 0,
    stop_sequences: ['END'],
    tools: [{ name: 'run', description: 'run', input_schema: { type: 'object' } }],
  })
})

test('Messages: with reasoning off there is no effort', () => {
  const body = messagesOf(header({ config: { ...CONFIG, reasoningEffort: 'off' } }), user('Hi'))
  assert.deepEqual([body.thinking, body.output_config], [{ type: 'disabled' }, undefined])
})

test('Messages: a signature goes back only to its own model, and only from a record that fits', () => {
  const record = [{ type: 'reasoning', signature: 'sig' }, { type: 'text' }]
  const signatureWith = (source) =>
    messagesOf(header(), user('Hi'), reply([{ type: 'reasoning', text: 'Hm' }, text('A')], source), user('More'))
      .messages[1].content[0]
  assert.deepEqual(signatureWith(signed(record)), { type: 'thinking', thinking: 'Hm', signature: 'sig' })
  for (const source of [signed(record, 'pro'), signed(record.slice(0, 1)), signed(record.toReversed()), {}]) {
    assert.deepEqual(signatureWith(source), { type: 'thinking', thinking: 'Hm' })
  }
})

test('Messages: a later system prompt follows its user turn, or else takes the place of the first', () => {
  const events = [header(), system('Old'), user('One'), reply(), system('New'), user('Two')]
  const updated = messagesOf(inHistory, ...events)
  assert.deepEqual([updated.system, roles(updated)], ['Old', ['user', 'assistant', 'user', 'system']])
  const replaced = messagesOf(...events)
  assert.deepEqual([replaced.system, roles(replaced)], ['New', ['user', 'assistant', 'user']])
})

test('system sections add up, and the guessed separator is named', () => {
  const sections = { sections: [] }
  const log = logOf(
    header(),
    system([text('A'), text('B')], sections),
    user('1'),
    reply(),
    system('C', sections),
    user('2'),
    reply(),
  )
  const { body, notes } = answerOf(log, { as: 'messages' })
  assert.deepEqual([body.system, body.messages.at(-1).content], ['A\n\nB', [text('C')]])
  assert.ok(notes.includes('sections'))
})

test('Messages: a tool that joins later is deferred and announced, until it leaves or the list starts over', () => {
  const [first, late] = [tool('run'), tool('late')]
  const added = [header({ tools: [first] }), user('1'), reply(), header({ tools: [late, first] })]
  added.push(developer('tool-addition', 'late'), user('2'))
  const declared = ({ tools }) => tools.map(({ name, defer_loading }) => (defer_loading ? `${name} deferred` : name))

  const body = messagesOf(inHistory, ...added)
  assert.deepEqual(declared(body), ['run', 'late deferred'])
  const announcement = { type: 'tool_addition', tool: { type: 'tool_reference', name: 'late' } }
  assert.deepEqual(body.messages.at(-1), { role: 'system', content: [announcement] })

  for (const [events, expected] of [
    [added, ['late', 'run']],
    [[inHistory, ...added, header({ tools: [first] }), developer('tool-removal', 'late')], ['run']],
    [
      [inHistory, ...added, header({ tools: [late, first] }, 'series')],
      ['late', 'run'],
    ],
    [
      [inHistory, ...added, header({ tools: [late, tool('run', 'Reworded')] })],
      ['late', 'run'],
    ],
  ]) {
    const plain = messagesOf(...events)
    assert.deepEqual([declared(plain), roles(plain)], [expected, ['user', 'assistant', 'user']])
  }
})

test('an image leaves a marked gap, and in chat the images of results follow them', () => {
  const log = logOf(header(), user([image, text('See')]), reply([call('a')]), result('a', [image]), reply())
  const { body, notes } = answerOf(log, { as: 'chat' })
  const part = {
    type: 'image_url',
    image_url: { url: 'data:image/png;base64,[not in the log: the bytes of sha256:abc]' },
  }
  assert.deepEqual(body.messages[0].content, [part, text('See')])
  assert.deepEqual(body.messages.slice(2), [
    { role: 'tool', tool_call_id: 'a', content: '(see attached image)' },
    { role: 'user', content: [text('Attached image(s) from tool result:'), part] },
  ])
  assert.ok(notes.includes('images'))
})

test('one session gives the same bodies from every log format', () => {
  for (const as of ['chat', 'messages']) {
    const [first, ...others] = [0, 1, 2, 3, 4].map(
      (format) => answerOf(parseLog(makeLog({ format, deltas: 4000 })), { as }).body,
    )
    assert.ok(first.messages.length > 4)
    for (const other of others) assert.deepEqual(other, first)
  }
})

test('the default layout is the one used, and a guess is called one', () => {
  const layoutOf = (log, choice) => {
    const { layout, notes } = answerOf(log, choice)
    return [layout, ...notes].join(' ')
  }
  const continued = logOf(header(), user('1'), reply(), user('2'), reply('OK', signed([{ type: 'text' }])))
  assert.equal(layoutOf(continued), 'messages extensions')
  assert.equal(layoutOf(continued, { turn: 1, step: 1, attempt: 1 }), 'chat')
  assert.equal(layoutOf(logOf(header(), user('1'), reply())), 'chat')
  const refused = failed({ code: 'SERVER', status: 500 })
  assert.equal(layoutOf(logOf(header(), user('1'), reply(), user('2'), refused)), 'chat')
  assert.equal(layoutOf(logOf(header(), user('1'), refused)), 'messages layoutAssumed extensions')
  const foreign = logOf(header({ config: { provider: 'acme', model: 'm' } }), user('1'), reply())
  assert.equal(layoutOf(foreign), 'neutral otherProvider')
})

test('a request that dsh refused is listed, but is not the latest one sent', () => {
  const log = logOf(
    header(),
    user('1'),
    failed({ code: 'INVALID_REQUEST', status: 400 }),
    failed({ code: 'MISSING_CREDENTIAL' }),
  )
  assert.equal(answerOf(log).attempt, 1)
  assert.ok(answerOf(log, { turn: 1, step: 1, attempt: 2 }).notes.includes('notSent'))
})

test.run()
