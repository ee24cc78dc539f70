import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { FEATURE_NAMES, readSection } from '../src/config.ts'

const SECTIONS = ['features', 'completion', 'chat', 'suggest', 'theater']
const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8')

function messageOf(config, section) {
  try {
    readSection(config, section)
  } catch (error) {
    return error.message
  }
  assert.unreachable('the config was accepted')
}

test('no config and an empty section both give the defaults', () => {
  for (const section of SECTIONS)
    assert.equal(readSection({ [section]: null }, section), readSection(undefined, section))
  assert.equal(Object.keys(readSection(undefined, 'features')), FEATURE_NAMES)
})

test('a mistake is named by its path, with what is allowed', () => {
  assert.match(messageOf({ features: { chat: 'no' } }, 'features'), 'features.chat: must be true or false')
  assert.match(messageOf({ feature: {} }, 'chat'), 'feature: unknown key; the keys here are features, completion')
  assert.match(messageOf({ suggest: { timeoutMs: 1.5 } }, 'suggest'), 'suggest.timeoutMs: must be a whole number')
  assert.match(messageOf({ suggest: { model: 'm' } }, 'suggest'), 'suggest: needs both provider and model')
  assert.match(
    messageOf({ completion: { endpoints: { a: { model: 'm' } } } }, 'completion'),
    'completion.endpoints.a.baseUrl: is required',
  )
  assert.match(messageOf({ completion: { endpoints: [] } }, 'completion'), 'completion.endpoints: must map each name')
  assert.match(
    messageOf({ completion: { baseUrl: 'localhost:8080' } }, 'completion'),
    'completion.baseUrl: must be an http or https URL',
  )
  assert.match(messageOf({ completion: { baseUrl: null } }, 'completion'), 'completion.baseUrl: must be text')
})

test('a mistake in one section leaves the others readable', () => {
  assert.is(readSection({ chat: 5 }, 'completion').model, 'deepseek-flash')
})

test('a key pasted into the config is not repeated in the error', () => {
  const key = ['sk', 'abc123def456'].join('-')
  for (const completion of [{ apiKeyRef: key }, { apiKey: key }, { baseUrl: `https://me:${key}@127.0.0.1` }]) {
    assert.not.match(messageOf({ completion }, 'completion'), key)
  }
})

test('the patch lists every switch', () => {
  assert.equal(
    [...read('cordis.patch.yml').matchAll(/^ +(\w+): true/gm)].map((match) => match[1]),
    FEATURE_NAMES,
  )
})

test('the manual lists every key with its default, and no other', () => {
  const documented = [...read('docs/configuration.md').matchAll(/^\| `(\w+\.\w+)` \| (?:`(.*?)`|[^|]*) \|/gm)].map(
    ([, key, value]) => [key, value && JSON.parse(value)],
  )
  const actual = SECTIONS.flatMap((section) => {
    const keys = /the keys here are (.*)\.$/.exec(messageOf({ [section]: { '?': 1 } }, section))[1].split(', ')
    return keys.map((key) => [`${section}.${key}`, readSection(undefined, section)[key]])
  })
  assert.equal(documented, actual)
})

test.run()
