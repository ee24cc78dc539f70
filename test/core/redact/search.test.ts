import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { openingsOf } from '../../../src/core/redact/openings.ts'
import { RULES } from '../../../src/core/redact/rules.ts'
import { searchFor } from '../../../src/core/redact/search.ts'
import { SECOND_SET, TUNING } from './corpus.ts'

test('the openings of a pattern follow its groups, classes and options, and stop at anything else', () => {
  const cases = [
    [/pass(?:word|wd)?=/, ['pass=', 'passwd=', 'password=']],
    [/gh[pu]_\w+|GH/, ['gh']],
    [/(?<!a|b)\b(s\.)(?=x)y{2}z/, ['s.y']],
    [/ab?c*d/, ['a']],
    [/äö/, ['ÄÖ', 'Äö', 'äÖ', 'äö']],
    [/\wkey|key/, ['']],
  ]
  for (const [{ source }, openings] of cases) assert.equal(openingsOf(source), openings)
})

/** Where each of `patterns` matches, by the shared search and by a search of its own. */
function searchesOf(patterns) {
  const rules = patterns.map((pattern, rule) => ({ pattern, locate: (_, { index }) => ({ from: index, to: 0, rule }) }))
  const shared = searchFor(rules)
  const own = patterns.map(({ source, flags }) => new RegExp(source, `${flags}g`))
  return [
    (text) => shared(text).map(({ rule, from }) => `${rule} at ${from}`),
    (text) => own.flatMap((pattern, rule) => Array.from(text.matchAll(pattern), ({ index }) => `${rule} at ${index}`)),
  ]
}

const assertAgree = ([shared, own], text) => assert.equal(shared(text).sort(), own(text).sort(), text)

test('the shared search finds what each rule finds by itself', () => {
  const searches = searchesOf(RULES.map(({ pattern }) => pattern))
  for (const { text, carrier } of [...TUNING.secrets, ...TUNING.ordinary, ...SECOND_SET.secrets]) {
    if (carrier === 'plain') for (const each of [text, text.toUpperCase()]) assertAgree(searches, each)
  }
})

test('so it does for any pattern', async () => {
  const { source } = fc.letrec((tie) => {
    const group = fc
      .tuple(fc.constantFrom('(?:', '(?:', '('), tie('source'))
      .map(([open, inside]) => `${open}${inside})`)
    const atom = fc.oneof({ maxDepth: 2 }, fc.constantFrom('a', 'B', 'я', '\\.', '[a.]', '[^a]', '\\w', '.'), group)
    const term = fc.oneof(
      fc.tuple(atom, fc.constantFrom('', '', '', '?', '??', '{2}', '{0,2}')).map((parts) => parts.join('')),
      fc.constantFrom('a', 'B', 'я', '\\b', '(?!a|B)', '(?<=a)'),
    )
    const branch = fc.array(term, { minLength: 1, maxLength: 3 }).map((terms) => terms.join(''))
    return { source: fc.array(branch, { minLength: 1, maxLength: 2 }).map((branches) => branches.join('|')) }
  })
  const text = fc.string({ unit: fc.constantFrom(...'aAbBяЯ.'), maxLength: 60, size: 'max' })
  // The last character keeps a match from being empty, which no rule's is.
  const agree = (body, flags, each) => assertAgree(searchesOf([{ source: `(?:${body})[aB.]`, flags }]), each)
  await fc.assert(fc.property(source, fc.constantFrom('', 'i'), text, agree), { seed: 1, numRuns: 1000 })
})

test.run()
