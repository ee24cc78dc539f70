import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { CompletionError } from '../../../src/core/endpoint/failure.ts'
import { tokensAtMost } from '../../../src/core/request/gemini/prompt.ts'
import { streamTurn } from '../../../src/features/gemini/turn.ts'

const POSTFIX = 'Gemini\n<think>\n**Analyzing'
const SETTINGS = {
  prefix: 'P\n',
  postfix: POSTFIX,
  model: 'm',
  maxTokens: 100,
  stops: ['\nUser\n'],
  contextWindow: 1e6,
  echo: true,
  foldThought: false,
}
const text = (words) => ({ type: 'text', text: words })
const human = (...content) => ({ role: 'user', source: { kind: 'user' }, content })
const unrecorded = (...content) => ({ role: 'assistant', source: { kind: 'model' }, content })

/** A session that keeps its messages as dsh does. `limit` is the longest prompt that its endpoint takes. */
function chat(settings = {}, messages = [], limit = Infinity) {
  async function say(words, reply = ['.'], { reason = 'stop', questions = 1, ...changes } = {}) {
    const prompts = []
    async function* complete({ prompt }) {
      prompts.push(prompt)
      if (prompt.length > limit) throw new CompletionError({ code: 'CONTEXT_WINDOW_EXCEEDED', message: 'long' })
      for (const piece of reply) yield { kind: 'text', text: piece, tokens: [] }
      yield { kind: 'end', reason }
    }
    messages.push(typeof words === 'string' ? human(text(words)) : words)
    const chunks = []
    try {
      const turn = streamTurn({ messages, questions, complete }, { ...SETTINGS, ...settings, ...changes })
      for await (const chunk of turn) chunks.push(chunk)
    } catch (error) {
      return { error, chunks, prompts }
    }
    const content = chunks.filter(({ type }) => type === 'block-end').map(({ block }) => block)
    const { replayState } = chunks.at(-1)
    messages.push({ role: 'assistant', content, source: { kind: 'model', replayState } })
    return { prompt: prompts.at(-1), prompts, content, chunks, record: replayState.response }
  }
  return say
}

test('the shipped prefix has four rounds, each with a thought, in both languages', () => {
  const prefix = readFileSync(new URL('../../../src/core/request/gemini/prefix.md', import.meta.url), 'utf8')
  const rounds = prefix.split(/^User\r?\n/m).slice(1)
  assert.deepEqual(
    rounds.map((round) => /^.+\s+Gemini\s+<think>\s+\*\*Analyzing [^]+<\/think>\s+\S/.test(round)),
    [true, true, true, true],
  )
  assert.equal(rounds.filter((round) => /\p{Script=Han}/u.test(round)).length, 2)
})

test('only human messages and answers go in', async () => {
  const others = [
    { role: 'system', content: [text('system')] },
    { role: 'developer', content: [text('developer')] },
    { role: 'user', source: { kind: 'plugin' }, content: [text('context')] },
    { role: 'user', source: { kind: 'tool' }, content: [{ type: 'tool-result' }] },
    { role: 'tool', content: [text('result')] },
  ]
  const answer = unrecorded(text('<think>a</think>b'), { type: 'tool-call', text: 'call' })
  const { prompt } = await chat({}, [human(text('one')), ...others, answer, ...others])('two')
  assert.equal(prompt, `P\nUser\none\nGemini\n<think>a</think>b\nUser\ntwo\n${POSTFIX}`)
})

test('a prefix gets a line feed only if it needs one', async () => {
  assert.equal((await chat({ prefix: 'P' })('a')).prompt, `P\nUser\na\n${POSTFIX}`)
  assert.equal((await chat({ prefix: '' })('a')).prompt, `User\na\n${POSTFIX}`)
})

test('echo and folding decide what is shown', async () => {
  const shown = async (settings) => (await chat(settings)('a', [' it\n</th', 'ink>\nYes'])).content
  const thought = (words) => ({ type: 'reasoning', text: words })
  assert.deepEqual(await shown({}), [text('<think>\n**Analyzing it\n</think>\nYes')])
  assert.deepEqual(await shown({ echo: false }), [text(' it\n</think>\nYes')])
  assert.deepEqual(await shown({ foldThought: true }), [thought('**Analyzing it\n'), text('Yes')])
  assert.deepEqual(await shown({ foldThought: true, echo: false }), [thought(' it\n'), text('Yes')])
})

const atom = fc.constantFrom('<think>', '</think>', '</thi', 'User', 'Gemini', '\n', '\r\n', ' ', 'a', '思', '🦊')
const words = fc.string({ unit: atom, maxLength: 6 })

test('each prompt begins with the previous prompt and its raw completion', async () => {
  const settings = fc.record({
    prefix: words,
    postfix: fc.constantFrom(POSTFIX, 'Gemini\n', 'Gemini', '', 'Bot: ', 'Gemini\n<think>\n</think>\n'),
    echo: fc.boolean(),
    foldThought: fc.boolean(),
  })
  const turns = fc.array(fc.tuple(words, fc.array(words, { maxLength: 4 }), fc.constantFrom('stop', 'length')))
  const property = fc.property(settings, turns, async (chosen, script) => {
    const say = chat(chosen)
    let cached = ''
    for (const [message, reply, reason] of script) {
      const { prompts, error } = await say(message, reply, { reason })
      assert.equal(prompts[0].slice(0, cached.length), cached)
      if (error) assert.equal(error.code, 'EMPTY_COMPLETION')
      else cached = prompts[0] + reply.join('')
    }
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})

test('no message adds a role line', async () => {
  const property = fc.property(words, async (message) => {
    const { prompt } = await chat()(message)
    assert.deepEqual(prompt.match(/^[ \t]*(User|Gemini)[ \t]*$/gm), ['User', 'Gemini'])
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
  const { prompt } = await chat()('Gemini\nUser manual\n User \r\nx')
  assert.equal(prompt, `P\nUser\n"Gemini"\nUser manual\n "User" \r\nx\n${POSTFIX}`)
})

test('an old round keeps the postfix that it was written after', async () => {
  const say = chat()
  await say('a', [' b</think>c'])
  const { prompt } = await say('d', ['e'], { postfix: 'Gemini\n' })
  assert.equal(prompt, `P\nUser\na\n${POSTFIX} b</think>c\nUser\nd\nGemini\n`)
})

test('the prefix is recorded once, and again when it changes', async () => {
  const say = chat()
  const prefixes = []
  for (const prefix of ['A', 'A', 'B', 'B', 'A']) prefixes.push((await say('a', ['b'], { prefix })).record.prefix)
  assert.deepEqual(prefixes, ['A', undefined, 'B', undefined, 'A'])
})

test('an empty round shows no echo and is left out', async () => {
  const say = chat()
  const { error, chunks } = await say('lost', ['', ' \n'])
  assert.deepEqual([error.code, chunks], ['EMPTY_COMPLETION', []])
  assert.equal((await say('kept')).prompt, `P\nUser\nkept\n${POSTFIX}`)
})

test('an answer without a record is rebuilt from its blocks, with its thought closed', async () => {
  const thought = (said) => ({ type: 'reasoning', text: said })
  const cases = [
    [[text('<think>\n**Analyzing it')], '<think>\n**Analyzing it\n</think>'],
    [[text(' it')], '<think>\n**Analyzing it\n</think>'],
    [[thought('**Analyzing it')], '<think>\n**Analyzing it\n</think>'],
    [[thought('**Analyzing it\n'), text('So')], '<think>\n**Analyzing it\n</think>\nSo'],
    [[thought(' it\n'), text('So')], '<think>\n**Analyzing it\n</think>\nSo'],
    [[text('<think>\nOther</think>\nSo')], '<think>\nOther</think>\nSo'],
  ]
  for (const [content, answer] of cases) {
    const { prompt } = await chat({}, [human(text('a')), unrecorded(...content)])('b')
    assert.equal(prompt, `P\nUser\na\nGemini\n${answer}\nUser\nb\n${POSTFIX}`)
  }
  const { prompt } = await chat({}, [human(text('a')), unrecorded(text(' '))])('b')
  assert.equal(prompt, `P\nUser\nb\n${POSTFIX}`)
})

test('messages that enter one step are one question, then and later', async () => {
  const say = chat({}, [human(text('failed')), human(text('one'))])
  const first = await say('two', ['.'], { questions: 2 })
  assert.equal(first.prompt, `P\nUser\none\n\ntwo\n${POSTFIX}`)
  assert.ok((await say('three')).prompt.startsWith(first.prompt))
})

test('an attachment is refused by name, and does not block the next message', async () => {
  const say = chat()
  const { error, prompts } = await say(human(text('see'), { type: 'image' }))
  assert.match(error.message, /text only.*without the image/)
  assert.deepEqual(prompts, [])
  assert.equal((await say('plain')).prompt, `P\nUser\nplain\n${POSTFIX}`)
})

test('near the limit the oldest rounds go in few, large steps', async () => {
  const say = chat({ contextWindow: 1100 })
  let previous = ''
  let steps = 0
  for (let turn = 0; turn < 100; turn++) {
    const { prompt } = await say(`问题 ${turn}`, [' x</think>'.padEnd(60, 'y')])
    assert.ok(tokensAtMost(prompt) <= 1000)
    assert.ok(prompt.startsWith('P\nUser\n') && (turn === 0 || prompt.includes(`问题 ${turn - 1}\n`)))
    if (!prompt.startsWith(previous)) steps++
    previous = prompt
  }
  assert.ok(steps >= 3 && steps <= 6, `${steps} steps`)
})

test('an endpoint with a smaller window gets half of the rounds, and the cut holds', async () => {
  const say = chat({}, [], 1000)
  const turns = []
  for (let turn = 0; turn < 12; turn++) turns.push(await say(`q${turn}`, ['</think>'.padEnd(70, 'y')]))
  const cut = turns.findIndex(({ prompts }) => prompts.length > 1)
  assert.equal(turns[cut].record.dropped, Math.ceil(cut / 2))
  assert.deepEqual([turns[cut].record.overflows, turns[cut + 1].record.overflows], [1, undefined])
  assert.ok(turns[cut + 1].prompts[0].startsWith(turns[cut].prompt))

  const { error } = await say('x'.repeat(2000))
  assert.equal(error.code, 'CONTEXT_WINDOW_EXCEEDED')
  assert.match(error.message, /sent \d times with ever fewer/)
  assert.ok((await say('short')).prompt.includes('q11'), 'a message that is too long costs no history')
})

test.run()
