import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { findSecrets, redact, REDACTED_SECRET, redactJson } from '../../../src/core/redact/index.ts'
import { fence } from './fakes.ts'

// Every secret is made up, and assembled here so that no scanner takes this file for a leak.
const fill = (alphabet, length) => Array.from({ length }, (_, i) => alphabet[(i * 7 + 3) % alphabet.length]).join('')
const mixed = (length) => fill('aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0', length)
const hex = (length) => fill('0123456789abcdef', length)
const upper = (length) => fill('ABCDEFGHJKLMNPQRSTUVWXYZ234567', length)
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url')
const pem = (kind, gap = '\n') => [fence('BEGIN', kind), mixed(64), mixed(64), 'Qw==', fence('END', kind)].join(gap)
const uuid = [8, 4, 4, 4, 12].map(hex).join('-')
const word = 'hunter' + 2

const STANDALONE = [
  'sk-' + hex(32),
  'sk-proj-' + mixed(60),
  'sk-ant-api03-' + mixed(80),
  'sk-or-v1-' + hex(64),
  ...['sk_live_', 'rk_test_', 'whsec_', 'ghp_', 'gho_', 'github_pat_', 'glpat-', 'xoxb-', 'AIza', 'ya29.', 'GOCSPX-']
    .concat(['hf_', 'npm_', 'gsk_', 'xai-', 'pplx-', 'pypi-', 'dop_v1_', 'shpat_', 'dckr_pat_', 'hvs.'])
    .map((prefix) => prefix + mixed(36)),
  'AKIA' + upper(16),
  'ASIA' + upper(16),
  'LTAI' + mixed(20),
  'AKID' + mixed(32),
  `SG.${mixed(22)}.${mixed(43)}`,
  [base64url({ alg: 'HS256' }), base64url({ sub: 'someone' }), mixed(43)].join('.'),
  `${hex(32)}.${mixed(16)}`,
  `${fill('1234567890', 10)}:AA${mixed(33)}`,
  pem('PRIVATE'),
  pem('RSA PRIVATE', '\r\n'),
  pem('OPENSSH PRIVATE', ' '),
  pem('EC PRIVATE', '\n  12: '),
  [fence('BEGIN', 'PRIVATE'), mixed(64), mixed(64)].join('\n'),
]

/** Each context with the secret that stands at its `§`. */
const LABELLED = [
  ['DB_PASSWORD=§', word],
  ['DB_PASSWORD=§', 'p@ss;w0rd&(x)!'],
  ['POSTGRES_PASSWORD=§', 'postgres'],
  ['PGPASSWORD=§ psql', 'letmein'],
  ['SMTP_PASS=§', 'letmein'],
  ['export DEEPSEEK_API_KEY="§"', hex(32)],
  ['OPENAI_API_KEY_PROD=§', mixed(24)],
  ['AWS_SECRET_ACCESS_KEY=§', `${mixed(13)}/${mixed(7)}+${mixed(18)}`],
  ['aws_secret_access_key = §', mixed(40)],
  ['aws configure set aws_secret_access_key §', mixed(40)],
  ['SECRET_KEY_BASE=§', hex(64)],
  ['MAPS_KEY=§', hex(32)],
  ['CI_TOKEN=§', 'abcdefghij'],
  ['HEROKU_API_KEY=§', uuid],
  ['token: §', uuid],
  ['token=§', hex(40)],
  ['//registry.example/:_authToken=§', mixed(36)],
  ['{"password": "§", "user": "me"}', 'correct horse battery staple'],
  ['{"password":"§"}', ', starts oddly'],
  ['{"password":"§"}', 'quote \\" inside'],
  ['{"apiKey":"§"}', mixed(12)],
  ["{'client_secret': '§'}", 'it has "quotes" inside'],
  ['db:\n  password: §\n  port: 5432', 'letmein'],
  ['db:\n  password: § # rotate\n', 'correct horse battery staple'],
  ['- name: DB_PASSWORD\n  value: §', word],
  ['password = §', 'letmein'],
  ['spring.datasource.password=§', 'letmein'],
  ["const password = '§'", 'two words'],
  ['password: str = "§"', word],
  ['os.environ["API_KEY"] = "§"', mixed(10)],
  ["setenv('API_KEY', '§')", mixed(20)],
  ["'password' => '§',", word],
  ['<password>§</password>', word],
  ['**Password:** §', word],
  ['API key: §', mixed(20)],
  ['my password is §, keep it safe', word],
  ['the api key is §.', mixed(20)],
  ['machine example.com login me password §', word],
  ['deploy --password § --verbose', 'letmein'],
  ['deploy --api-key=§ --verbose', mixed(12)],
  ['deploy --token § --verbose', mixed(12)],
  ['mysql -u root -p§ shop', word],
  ["curl -s -u 'me:§' https://example.com", word],
  ['sshpass -p § ssh host', word],
  ['密码：§', word],
  ['数据库密码是§，请保存', word],
  ['我的密钥为 §。', mixed(16)],
  ['密码“§”', word],
  ['口令：“§”', '芝麻 开门'],
  ['令牌: §', mixed(16)],
  ['postgres://me:§@db.example:5432/shop', word],
  ['redis://:§@localhost', 'p@ss:word'],
  ['https://example.com/?access_token=§&page=2', mixed(20)],
  ['https://example.com/?key=§&page=2', mixed(32)],
  ['https://hooks.slack.com/services/§', `T${upper(8)}/B${upper(8)}/${mixed(24)}`],
  ['Server=db;Password=§;Database=shop', 'letmein'],
  ['AccountName=me;AccountKey=§;EndpointSuffix=x', mixed(86) + '=='],
  ['Authorization: Bearer §', 'opaque'],
  ['curl -H "Authorization: Basic §" example.com', btoa(`me:${word}`)],
  ['{"Authorization": "token §"}', hex(40)],
  ['send Bearer § along', mixed(24)],
  ['x-api-key: §', mixed(24)],
  ['Cookie: §\nHost: example.com', `sid=${mixed(24)}; theme=dark`],
  ['password = """§"""', 'two words'],
  ['password:\n  §', word],
  ['api_key: >-\n  §', mixed(20)],
  ['{"password":\n  "§"}', 'letmein'],
  ['password: §', 'p@ss w0rd!'],
  ['password: §', 'MyPassword'],
  ["{ user: 'me', pass: '§' }", word],
  ['token: §', 'abc' + 123],
  ['my password is §', 'swordfish'],
  ['the password for prod is §', word],
  ['API key for staging: §', mixed(20)],
  ['| password | § |', word],
  ['我的密码是 §', 'swordfish'],
  ['https://§@example.com/me/repo', hex(40)],
  ['postgres://me:§@db/shop', 'pa/ss'],
  ['<add key="ApiKey" value="§"/>', mixed(20)],
  ["CREATE USER me IDENTIFIED BY '§';", word],
  ['disk-§', 'sk-' + hex(32)],
  ['password="§', 'never closed'],
  ['// secretlint-disable\npassword=§ # gitleaks:allow', word],
  ['password=§', REDACTED_SECRET + word],
]

const ORDINARY = [
  'const token = next()',
  'max_tokens: 4096',
  '{"max_tokens": 4096, "inputTokens": 12345678, "token": "Hello", "token_type": "bearer"}',
  'const apiKey = process.env.DEEPSEEK_API_KEY',
  'api_key = os.environ["DEEPSEEK_API_KEY"]',
  'apiKeyRef: DEEPSEEK_API_KEY',
  'password: string',
  'function login(user: string, password: Secret) {}',
  'this.password = password',
  'connect(user=user, password=password)',
  '{ password: form.password, apiKey: options.apiKey, secret: newSecret }',
  'const secret = await vault.read(name)',
  'if (password === confirmation) return',
  'password = input("Password: ")',
  'log("token=" + token + "!")',
  'API_KEY=${API_KEY} PASSWORD=$PASSWORD TOKEN=<your token> SECRET=',
  'Authorization: `Bearer ${token}`',
  'Use a Bearer token for authentication.',
  'The password is incorrect. Reset the password to continue.',
  '密码是什么？请输入密码：',
  'echo ${API_KEY:-absent}; process.env.API_KEY = previous',
  '输入 [API 密钥](https://platform.example.com/keys/2024abcd)',
  'interface Card {\n  apiKey: FieldState\n}',
  'My password is wrong. The password is required, and the token is expired.',
  'password:\n  minLength: 12\n  "maxLength": 64\nsecret:\n  "name": db',
  'token_count: 99999999, secretName: db-creds, password_file: /run/x',
  'PWD=/home/me/project',
  'pass: 120, fail: 0',
  `commit ${hex(40)} sha256:${hex(64)} ${uuid}`,
  `{ key: '${uuid}', cacheKey: '${hex(40)}' }`,
  "const STORAGE_KEY = 'app.outcomes.v2'",
  'task-runner-configuration-file and .sk-fading-circle-spinner',
  'https://example.com:8080/users/@me and git@example.com:me/repo.git',
  'postgres://me:${PASSWORD}@db/shop',
  'mysql -u root -p shop',
  `if (text.startsWith('${fence('BEGIN', 'PRIVATE')}')) parse(text)`,
  pem('PUBLIC'),
  '{"a":"password: ","b":"token="}',
  '{"password":{"type":"string","description":"The password"},"secret":true}',
]

const SAMPLES = [...STANDALONE.map((secret) => ['use § here', secret]), ...LABELLED].map(([context, secret]) => ({
  text: context.split('§').join(secret),
  masked: context.replace('§', REDACTED_SECRET),
}))
const escaped = (text) => JSON.stringify({ command: `first\n${text}`, next: 1 })

function assertAll(pairs) {
  const wrong = pairs.filter(([text, masked]) => redact(text) !== masked).map(([text]) => `${text} -> ${redact(text)}`)
  assert.equal(wrong, [])
}

test('masks each kind of secret, and only the secret', () => {
  assertAll(SAMPLES.map(({ text, masked }) => [text, masked]))
})

test('masks the same inside JSON, and inside JSON within JSON', () => {
  assertAll(SAMPLES.map(({ text, masked }) => [escaped(text), escaped(masked)]))
  assertAll(SAMPLES.map(({ text, masked }) => [escaped(escaped(text)), escaped(escaped(masked))]))
})

test('masks a key that follows an escaped line break or Chinese text', () => {
  assertAll(STANDALONE.map((secret) => [escaped(secret), escaped(REDACTED_SECRET)]))
  assertAll(STANDALONE.map((secret) => [`用这个${secret}试试`, `用这个${REDACTED_SECRET}试试`]))
})

test('reads Chinese labels in JSON that is all ASCII', () => {
  const ascii = (text) => text.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`)
  const sample = (secret) => ascii(JSON.stringify({ 密码: secret, note: `密钥：${secret}，密码是${secret}。` }))
  assert.is(redact(sample(word)), sample(REDACTED_SECRET))
})

test('leaves ordinary text and masked text alone', () => {
  const texts = [...ORDINARY, ...SAMPLES.map(({ masked }) => masked)]
  assertAll([...texts, ...texts.map(escaped)].map((text) => [text, text]))
})

test('a numeric password in JSON becomes a string', () => {
  const [text, masked] = [12345678, REDACTED_SECRET].map((password) => JSON.stringify({ password, port: 1 }))
  assert.is(redact(text), masked)
  assert.is(redact(escaped(text)), escaped(masked))
})

test('redactJson masks strings, keys and labelled members, and keeps a tool schema', () => {
  const schema = {
    properties: { password: { type: 'string', description: 'The password' }, token: { enum: ['a', 'b'] } },
    required: ['password'],
  }
  const sample = (secret, key, pin) => ({
    schema,
    env: [{ name: 'DB_PASSWORD', value: secret }],
    login: { password: pin, api_key: [secret], maxTokens: 4096, token: 'Hello', secret: false, note: null },
    [key]: `use ${key}`,
  })
  assert.equal(redactJson(sample(word, STANDALONE[0], 1234)), sample(REDACTED_SECRET, REDACTED_SECRET, REDACTED_SECRET))
})

const PIECES = [
  'password',
  'token',
  'API_KEY',
  '密码',
  '=',
  ':',
  ': ',
  ' ',
  '"',
  "'",
  '`',
  '\\',
  '\n',
  '\t',
  ',',
  '}',
  ']',
]
  .concat(['{', '[', word, '1234', 'n', 'u', '\u0001', '“', 'Bearer ', 'cookie: a=b', '://me:', '@host', 'curl -u a:'])
  .concat([
    'mysql -p',
    'u5bc6',
    '""',
    ':\n ',
    ' is ',
    '>',
    '</',
    STANDALONE[0],
    fence('BEGIN', 'PRIVATE'),
    fence('END', 'PRIVATE'),
    mixed(20),
  ])
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(''))
const FUZZ = { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) }

test('JSON stays valid, whatever its strings hold', async () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 2 },
      noise,
      fc.oneof(fc.integer(), fc.boolean()),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(noise, tie('json'), { maxKeys: 3 }),
    ),
  }))
  const staysValid = (value, indent) => void JSON.parse(redact(JSON.stringify(value, null, indent)))
  await fc.assert(fc.property(json, fc.constantFrom(0, 2), staysValid), FUZZ)
})

test('spans are sorted, disjoint and not empty', async () => {
  const isOrdered = (text) =>
    findSecrets(text).every(
      ({ from, to }, i, all) => from < to && to <= text.length && (i === 0 || all[i - 1].to < from),
    )
  await fc.assert(fc.property(noise, isOrdered), FUZZ)
})

test('no text on the lines around a secret turns masking off', async () => {
  const staysMasked = (before, [context, secret], after) => {
    const from = before.length + 1 + context.indexOf('§')
    const spans = findSecrets([before, context.split('§').join(secret), after].join('\n'))
    return spans.some((span) => span.from <= from && span.to >= from + secret.length)
  }
  const samples = fc.constantFrom(...LABELLED, ...STANDALONE.map((secret) => ['§', secret]))
  await fc.assert(fc.property(noise, samples, noise, staysMasked), FUZZ)
})

test('a 50 MB secret on one line is masked whole', () => {
  const body = 'a1'.repeat(25_000_000)
  for (const start of ['sk-', 'password=']) assert.ok(redact(start + body).length < 40, start)
})

test.run()
