import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { answered, atLimit, failed, retried, running, sampled, stopped } from '../core/timeline/one-turn.ts'
import { run, save } from './command.ts'

const FULL = 'One two three'
const KEY = ['sk', 'ZQXJ7KWVZQ4XJKW9VZQXJ2KWVZQXJK8W'].join('-')
const OTHER_KEY = `${KEY.slice(0, 20)}VWKJXQZ5VWKJXQZ`
const PART_OF_KEY = /[ZQXJKWV]{2}/

const compare = (a, b, flags = '') => run(`compare ${save('a.jsonl', a)} ${save('b.jsonl', b)} ${flags}`)
const withSystem = (text, log) => log.replace('You are a coding agent', text)

test('the cause is how a call ended, in words and in JSON', () => {
  const cases = [
    [stopped('One two'), 'stopped', 'B was stopped'],
    [failed('One two'), 'failed', 'B failed'],
    [retried('Lost', FULL), 'retried', 'B’s call failed and was retried'],
    [atLimit(FULL), 'token-limit', 'B hit the token limit'],
  ]
  for (const [other, cause, words] of cases) {
    const { status, stdout } = compare(answered(FULL), other)
    assert.equal(
      [status, stdout.includes(`They part here because ${words}.`), /sampling/.test(stdout)],
      [1, true, false],
    )
    const json = JSON.parse(compare(answered(FULL), other, '--json').stdout)
    assert.equal([json.same, json.cause, json.endings], [false, cause, { a: null, b: cause }])
  }
  const limited = atLimit('One').replace('"config":{', '"config":{"maxTokens":1,')
  assert.match(compare(answered(FULL), limited).stdout, /B hit the token limit.*first in settings \(maxTokens\)/s)
  assert.match(compare(answered(FULL), stopped('Uno')).stdout, /The cause is unknown: .* B was stopped\./)
})

test('a log that stops short of its end gives status 2, and says which', () => {
  const cases = [
    [running('One two'), 'running', /B is still running/],
    [running(FULL).slice(0, -9), 'cut-off', /B’s log is cut off/],
  ]
  for (const [other, cause, words] of cases) {
    const { status, stdout, stderr } = compare(answered(FULL), other, '--json')
    assert.equal([status, JSON.parse(stdout).same, JSON.parse(stdout).cause], [2, null, cause])
    assert.match(stderr, words)
  }
})

test('no part of a secret is printed, unless that is asked for', () => {
  const padding = 'and so on '.repeat(18)
  const pairs = [
    [answered(`Use ${KEY} now`), answered(`Use ${OTHER_KEY} now`)],
    [answered(`Use ${KEY} now`), stopped(`Use ${KEY.slice(0, 9)}`)],
    [answered(`${KEY} ${padding.slice(0, 50)} yes`), answered(`${KEY} ${padding.slice(0, 50)} no`)],
    [answered(`Yes ${padding}${KEY}`), answered(`Not ${padding}${KEY}`)],
    [withSystem(`Use ${KEY}`, answered('Yes')), withSystem(`Use ${OTHER_KEY}`, answered('No'))],
    [answered('Yes'), answered('No').replace('"config":{', `"config":{"stop":["${KEY}"],`)],
  ]
  for (const [a, b] of pairs) {
    for (const flags of ['', '--json']) assert.not.match(compare(a, b, flags).stdout, PART_OF_KEY)
    assert.match(compare(a, b, '--no-mask').stdout, PART_OF_KEY)
  }
  const { stdout, stderr } = compare(...pairs[0])
  assert.match(stdout, 'Use [-[REDACTED_SECRET]-]{+[REDACTED_SECRET]+} now')
  assert.match(stderr, '--no-mask')
})

test('white space that differs has a sign, in the answers and in the requests', () => {
  assert.match(compare(answered('hi.\nBye'), answered('hi.\n\nBye')).stdout, 'hi.\n{+↵\n+}Bye')
  const { stdout } = compare(withSystem('Be\\nbrief', answered('Yes')), withSystem('Be\\n\\nbrief', answered('No')))
  assert.match(stdout, /\nA: Be brief.*\nB: Be ↵ brief/)
})

test('samples are named in a comparison and in a replay', () => {
  assert.match(
    compare(sampled([['a'], ['b']]), sampled([['a'], ['c']])).stdout,
    'A: step 1.1, text sample 2, character 1',
  )
  assert.match(run('replay a.jsonl --instant').stdout, 'text sample 2 1.1\nb\n\ntext sample 1 1.1\na\n')
})

test.run()
