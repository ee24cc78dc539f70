import assert from 'node:assert/strict'
import { test } from 'uvu'
import { hostOfProvider } from '../../../src/harness/providers.ts'

/** The host of a provider that dsh lists as `listing`, and that has `profile` as its settings. */
function hostOf(provider, listing, profile, variables = {}) {
  const services = {
    llm: {
      listConfigurableProviders: () =>
        listing ? [{ provider, settingsNs: 'ns', settingsPath: ['own'], ...listing }] : [],
    },
    settings: { describe: () => [{ ns: 'ns', value: { own: profile } }] },
    launchEnvironment: { get: (name) => ({ value: variables[name] }) },
  }
  return hostOfProvider({ get: (name) => services[name] }, provider)
}

test("a host is the scheme, name and port of the provider's URL, and holds nothing else of it", () => {
  assert.equal(hostOf('local', {}, { baseURL: 'http://me:secret@LocalHost:9/secret?key=secret' }), 'http://localhost:9')
  assert.equal(hostOf('acme', { defaultBaseURL: 'https://acme.test/v1' }, {}), 'https://acme.test')
})

test("both of DeepSeek's routes follow their settings, then the variable, then the default", () => {
  const variables = { DEEPSEEK_BASE_URL: 'http://127.0.0.1:8' }
  for (const provider of ['deepseek-official', 'deepseek-account']) {
    assert.equal(hostOf(provider, {}, { baseURL: 'http://127.0.0.1:9' }, variables), 'http://127.0.0.1:9')
    assert.equal(hostOf(provider, {}, {}, variables), 'http://127.0.0.1:8')
    assert.equal(hostOf(provider, {}, {}), 'https://api.deepseek.com')
  }
})

test('a provider whose address comes from variables has another host when they change', () => {
  const azure = (NAME) => hostOf('azure', { declared: false, baseURLEnv: ['NAME'] }, {}, { NAME })
  assert.equal(new Set(['one', 'one', 'two'].map(azure)).size, 2)
  assert.doesNotMatch(azure('secret'), /secret/)
})

test("a provider without an address has no host, unless dsh's catalog fixes one", () => {
  assert.equal(hostOf('openai', { declared: false }, {}), 'catalog:openai')
  const unknown = [
    ['acme'],
    ['acme', {}],
    ['acme', {}, {}],
    ['acme', {}, { baseURL: 'nonsense' }],
    ['azure', { declared: false }, {}],
  ]
  for (const provider of unknown) assert.equal(hostOf(...provider), undefined)
})

test.run()
