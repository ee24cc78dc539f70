import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { findSecrets, maskerOf, redact, REDACTED_SECRET, redactJson } from '../../../src/core/redact/index.ts'
import { fakes, fence } from './fakes.ts'

const make = fakes('kinds')
const KEY = `sk-${make.hex(32)}`
const CHOSEN = 'hunter' + 2
const VALUE = 'Zq8' + 'vLm2Xw7Rt'
const escaped = (text) => JSON.stringify({ output: text })
const paint = (colour, text) => `\x1b[${colour}m${text}\x1b[0m`
const match = (text) => `\x1b[01;31m\x1b[K${text}\x1b[m\x1b[K`

/** Each secret goes whole from its `§`, and nothing else does: in plain text, in JSON, and in JSON within JSON. */
function assertMasked(cases) {
  for (const carry of [String, escaped, (text) => escaped(escaped(text))]) {
    for (const [context, secret = VALUE] of cases) {
      assert.is(redact(carry(context.split('§').join(secret))), carry(context.replaceAll('§', REDACTED_SECRET)))
    }
  }
}

const assertKept = (texts) => assertMasked(texts.map((text) => [text]))

test('looks through terminal escapes, and leaves those around a secret', () => {
  assertMasked([
    [paint(32, '§'), KEY],
    [`word${paint(32, '§')}`, KEY],
    [`DB_${match('PASS')}WORD=§`],
    [`${match('DB_PASSWORD')}=§`, `hun${match('ter')}2`],
    [`${paint('34;1', '"password"')}${paint('1;39', ': ')}${paint('0;32', '"§"')}`, 'two words'],
  ])
})

test('a colour at any place in a label or a secret changes nothing', async () => {
  const holds = (text, at) => {
    const coloured = `${text.slice(0, at)}\x1b[1;33m${text.slice(at)}`
    assert.is(redact(coloured).replace('\x1b[1;33m', ''), redact(text))
  }
  const texts = fc.constantFrom(`use ${KEY} now`, `DB_PASSWORD=${VALUE}`, `my password is ${CHOSEN}, ok`)
  await fc.assert(fc.property(texts, fc.nat(40), holds), { seed: 1, numRuns: 300 })
})

test('masks a private key behind any prefix', () => {
  const lines = [fence('BEGIN', 'RSA PRIVATE'), make.base64(64), make.base64(64), 'Qw==', fence('END', 'RSA PRIVATE')]
  const prefixes = [() => '-', () => '+', (at) => `${at}:`, (at) => `keys/a.pem-${at}-`, (at) => `12:00:0${at} web | `]
  assertMasked(
    prefixes.map((prefix) => [
      `${prefix(0)}§\nnext`,
      lines.map((line, at) => (at ? prefix(at) : '') + line).join('\n'),
    ]),
  )
  assert.equal(JSON.parse(redact(JSON.stringify(lines))), Array(5).fill(REDACTED_SECRET))
})

test('finds a flag after any other arguments', () => {
  assertMasked([
    ['curl -H "Accept: x" -u bob:§'],
    ["curl -b '§' https://example.com", `sessionid=${VALUE}`],
    [`curl -d '{"a":"${'x'.repeat(500)}"}' \\\n  --user "bob:§" https://example.com`],
    ['mysql -e "select 1" -p§ shop'],
  ])
  assertKept(['curl https://example.com && docker run -u 1000:1000 image'])
})

test('masks a value whole, whatever its punctuation, and what is left of one that was cut short', () => {
  assertMasked([
    ...['aB3&xY9=kL2mQ', 'aB3&name=kL2mQ', 'a;b,c:9(x)', ':x7.Kq)'].map((secret) => ['DB_PASSWORD=§\nPORT=1', secret]),
    ['password: §', 'Sn8(nVVFJCE)}y+4'],
    ['Your key is §', KEY.slice(0, 9)],
    ['use § [connection lost]', KEY.slice(0, 14)],
  ])
  assert.is(redact('DB_PASSWORD=ab\\tcd9'), `DB_PASSWORD=${REDACTED_SECRET}`)
})

test('masks a label and a value in code', () => {
  const contexts = [
    "define('DB_PASSWORD', '§')",
    'os.getenv("DB_PASSWORD", "§")',
    "process.env.JWT_SECRET || '§'",
    'root:§@tcp(db:3306)/app',
  ]
  assertMasked(contexts.flatMap((context) => [[context], [context, 'swordfish']]))
})

test('knows other spellings of a label', () => {
  const contexts = ['shop.api.key=§', 'azure_openai_key = "§"', 'AWS Secret Access Key [None]: §', 'pw: §', '密碼：§']
  assertMasked(
    [...contexts, 'CLICKHOUSE_PASSWORD=§', 'NEXTAUTH_SECRET=§', 'api_keys:\n  - §'].map((context) => [context]),
  )
})

test('masks a password in prose, and one with no digit', () => {
  assertMasked([
    ['my password is §', 'P@ssword'],
    ['My password is §', 'Sunshine!'],
    ['username: bob, password: §, host: db1', 'swordfish'],
    ['Password:\n§', 'swordfish'],
    ['password: §', 'Secret.Pass'],
    ['The password I use is §'],
    ['the password, by the way, is §'],
    ['我的密码就是§'],
    ['machine example.com login bob password §', 'swordfish'],
  ])
})

test("knows vendors' prefixes, and names that begin like them", () => {
  assertMasked(['sb_secret_', 'tskey-auth-', 'csk-'].map((prefix) => ['use § here', prefix + make.mixed(32)]))
  assertKept(['hf_hub_download(npm_config_registry)', `sk-${'x'.repeat(32)}`])
})

test('leaves paths, captions, variables and the ids of sessions', () => {
  assertKept([
    'PWD=/Users/sam/shop',
    '"confirmPassword": "Confirm password"',
    'user.password = hashed',
    `{"sessionId": "session-${make.uuid()}"}`,
  ])
})

test('masks a secret wherever else it stands in the text', () => {
  assertMasked([
    ['my password is §\nI logged in with `§`'],
    ['§ failed. The password is §.', 'swordfish'],
    ['DB_PASSWORD=§\ntried § twice', 'aB3"x&Y9'],
  ])
  assert.is(redact(`password=p@ss/w0rd\nGET /?p=p%40ss%2Fw0rd`).match(/REDACTED/g).length, 2)
})

test('a repeat is not a part of another word, nor a word that everyone knows', () => {
  assertMasked([
    ['password: §\nswordfishes', 'swordfish'],
    ['password: §\n112345 or 0.1234', '1234'],
  ])
  assert.is(
    redact('POSTGRES_PASSWORD=postgres\nimage: postgres'),
    `POSTGRES_PASSWORD=${REDACTED_SECRET}\nimage: postgres`,
  )
})

test("a document's masker knows the secrets of all its texts, and of those it is told", () => {
  const token = make.mixed(32)
  const masker = maskerOf([`my password is ${VALUE}`, { api_key: token }], [CHOSEN])
  const masked = [`used ${VALUE}`, `used ${paint(1, CHOSEN)}`, `used ${token.slice(0, 12)}`].map(masker.redact)
  assert.equal(masked, [`used ${REDACTED_SECRET}`, `used ${paint(1, REDACTED_SECRET)}`, `used ${REDACTED_SECRET}`])
  const sample = (secret) => ({ reply: `used ${secret}`, login: { password: secret } })
  assert.equal(redactJson(sample(VALUE)), sample(REDACTED_SECRET))
})

test('finds each of many secrets that begin alike', async () => {
  const values = fc.uniqueArray(fc.stringMatching(/^Zq8v[ab12]{0,6}$/), { minLength: 1, maxLength: 12 })
  const allGo = (known) => known.every((value) => maskerOf('', known).redact(`(${value})`) === `(${REDACTED_SECRET})`)
  await fc.assert(fc.property(values, allGo), { seed: 1, numRuns: 300 })
})

test('finds the longest of many secrets that begin one another, also where a rule finds only its start', async () => {
  const values = fc.uniqueArray(fc.stringMatching(/^Zq8v(?:-[ab]){0,5}$/), { minLength: 1, maxLength: 40, size: 'max' })
  const longestGoes = (known) =>
    known.every((value) => maskerOf('', known).redact(`(${value}-c)`) === `(${REDACTED_SECRET}-c)`)
  await fc.assert(fc.property(values, longestGoes), { seed: 1, numRuns: 100 })
  assert.is(maskerOf('', [`${VALUE} and more`]).redact(`use pw=${VALUE} and more`), `use pw=${REDACTED_SECRET}`)
})

test('JSON stays valid where a number is a secret or repeats one', () => {
  const sample = (pin) => JSON.stringify({ password: pin, tried: [pin, 7], note: `was ${pin}` })
  assert.is(redact(sample(12345678)), sample(REDACTED_SECRET))
})

test('a secret after a long run of labels is found, and the run stays', () => {
  const run = 'key=“'.repeat(20_000)
  assert.equal(findSecrets(`${run} ${KEY}`), [
    { from: run.length + 1, to: run.length + 1 + KEY.length, text: REDACTED_SECRET },
  ])
})

test.run()
