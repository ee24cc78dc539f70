// No test here sends anything: a target is only an address and a key.
import assert from 'node:assert/strict'
import { test } from 'uvu'
import { DEFAULT_ENDPOINT, readSection } from '../../src/config.ts'
import { openEndpoints } from '../../src/harness/endpoints.ts'

const ROUTE = { provider: 'deepseek-official', settingsNs: 'deepseek', settingsPath: [] }
const listing = (...routes) => ({
  listConfigurableProviders: () => routes,
  listProviders: () => [{ id: ROUTE.provider }],
})
const describing = (...sections) => ({ describe: () => sections })
const down = () => assert.fail('down')

function targetOn({ variables = {}, completion, ...changes }) {
  const services = {
    llm: listing(ROUTE),
    settings: describing({ ns: 'deepseek', value: {} }),
    launchEnvironment: { get: (name) => ({ value: variables[name] }) },
    credentials: { resolve: async () => ({ value: 'key' }) },
    ...changes,
  }
  const config = readSection({ completion }, 'completion')
  return openEndpoints({ get: (name) => services[name] }, config).target(DEFAULT_ENDPOINT)
}

const UNSURE = [
  { llm: undefined },
  { llm: {} },
  { llm: { listProviders: listing().listProviders } },
  { llm: { listConfigurableProviders: down } },
  { llm: listing() },
  { llm: listing({ provider: ROUTE.provider }) },
  { settings: undefined },
  { settings: {} },
  { settings: { describe: down } },
  { settings: describing() },
  { settings: describing({ ns: 'deepseek' }) },
]

test('a run may go to DeepSeek if the route of dsh does, or if dsh has no such route', async () => {
  for (const dsh of [{}, { llm: { ...listing(), listProviders: () => [] } }])
    assert.equal((await targetOn(dsh)).baseUrl, 'https://api.deepseek.com/beta')
})

test('it is refused behind a gateway', async () => {
  const baseURL = 'http://127.0.0.1:9/v1'
  for (const dsh of [
    { variables: { DEEPSEEK_BASE_URL: baseURL } },
    { settings: describing({ ns: 'deepseek', value: { baseURL } }) },
  ])
    await assert.rejects(targetOn(dsh), /goes to 127\.0\.0\.1:9, so nothing was sent/)
})

test('it is refused wherever dsh cannot say, until the user names an endpoint', async () => {
  const completion = { baseUrl: 'http://127.0.0.1:9/v1' }
  for (const dsh of UNSURE) {
    await assert.rejects(targetOn(dsh), /does not say where.*nothing was sent.*completion\.baseUrl/)
    assert.equal((await targetOn({ ...dsh, completion })).baseUrl, completion.baseUrl)
  }
})

test.run()
