import assert from 'node:assert/strict'
import { test } from 'uvu'
import { namesInvokedIn } from '../../../src/features/chat/invocations.ts'
import { withSkills } from '../../../src/features/chat/skills.ts'

const message = (text, kind = 'user') => ({ role: 'user', source: { kind }, content: [{ type: 'text', text }] })
const skill = (name, invocation, description = `About ${name}.`) => ({
  name,
  description,
  content: `Body of ${name}.`,
  invocation: { modelInvocable: true, userInvocable: true, ...invocation },
})
const store = (skills, complete = true) => ({
  catalogSource: { kind: 'plugin:dsh-promptlab' },
  snapshot: async () => ({ skills, complete }),
  get: async (name) => skills.find((candidate) => candidate.name === name),
})
const textsOf = (messages) => messages.map(({ content }) => content[0].text)
const step = (text, skills, history = []) => withSkills([message(text)], history, skills, assert.fail)

test('the catalog lists what the user can load and the model may know of', async () => {
  const skills = store([
    skill('a'),
    skill('hidden', { modelInvocable: false }),
    skill('auto', { userInvocable: false }),
  ])
  const [catalog, , ...bodies] = textsOf(await step('/hidden /auto', skills))
  assert.deepEqual(catalog.split('\n').slice(1), ['- /a: About a.'])
  assert.deepEqual(
    bodies.map((body) => /Body of \w+/.exec(body)[0]),
    ['Body of hidden'],
  )
})

test('a description is one short, well-formed line', async () => {
  const [catalog] = textsOf(await step('Hi', store([skill('a', {}, `x\n\n  ${'🦊'.repeat(400)}`)])))
  const [, line, ...more] = catalog.split('\n')
  assert.deepEqual([line.length, line.isWellFormed(), more], ['- /a: '.length + 500, true, []])
})

test('a name counts once, as a word of its own, and only from a human', async () => {
  const skills = store(['a', 'b-2', 'c', 'd'].map((name) => skill(name)))
  const entering = [message('/b-2 then\n/a /a, x/c /c/d /C /a'), message('/d', 'session-reference')]
  const added = (await withSkills(entering, [], skills, assert.fail)).slice(3)
  assert.deepEqual(
    added.map(({ source }) => source.name),
    ['b-2', 'a'],
  )
})

test('a name may touch punctuation, and words of a script without spaces', () => {
  const texts = [
    '请用/a 翻译',
    '请用/a翻译',
    'use /a, thanks',
    'Use /a.',
    '(/a)',
    '"/a"',
    '`/a`',
    '用/a。',
    '好，/a：你好',
  ]
  const more = [
    '/aを使って',
    '/a로 번역',
    'ok,/a?',
    '/a: go',
    '/a... then',
    '🙂/a',
    '请用／a',
    '「/a」',
    '/a—now',
    'see /x/y, /a',
  ]
  for (const text of [...texts, ...more]) assert.deepEqual(namesInvokedIn(text), ['a'], text)
  assert.deepEqual(namesInvokedIn('先用/a再用/b-2'), ['a', 'b-2'])
})

test('a path, a URL, a tag or a fraction holds no name', () => {
  const paths = [
    '/a/b',
    '/a.md',
    './a',
    '../a',
    '~/a',
    'x/a',
    'é/a',
    'C:/a',
    '**/a',
    '$(pwd)/a',
    '"$HOME"/a',
    '/文档/a',
  ]
  const others = ['https://x.test/文档/a', 'https://x.test/?to=/a', '//a', '</a>', '1/2', '/a_b', '/aB', '/a-B', '/aé']
  for (const text of [...paths, ...others]) assert.deepEqual(namesInvokedIn(text), [], text)
})

test('a partial listing makes a first catalog, but replaces none', async () => {
  const history = await step('Hi', store([skill('a'), skill('b')], false))
  assert.equal(history.length, 2)
  assert.deepEqual(textsOf(await step('Again', store([skill('a')], false), history)), ['Again'])
})

test('a failed listing is reported, and the message still goes', async () => {
  const failures = []
  const skills = { ...store([skill('a')]), snapshot: () => Promise.reject(new Error('down')) }
  const messages = await withSkills([message('/a')], [], skills, (what) => failures.push(what))
  assert.deepEqual(
    messages.map(({ source }) => source.kind),
    ['user', 'skill-invocation'],
  )
  assert.deepEqual(failures, ['listing skills'])
})

test.run()
