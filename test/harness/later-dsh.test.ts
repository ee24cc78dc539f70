// Branches that only a dsh after 0.2.1-rc.2 takes. What it sends here was read in upstream's guides, and never run.
import assert from 'node:assert/strict'
import { test } from 'uvu'
import { removeTools } from '../../src/harness/bare-request.ts'
import { selectedRoute } from '../../src/harness/models.ts'
import { pinRoute } from '../../src/harness/pin-route.ts'
import { callOnlyForHumans } from '../../src/harness/steps.ts'

/** The listeners that `mount` adds, by event. */
function listenersOf(mount, services = {}) {
  const listeners = {}
  mount({ on: (event, listener) => (listeners[event] = listener), get: (name) => services[name], inject() {} })
  return listeners
}

function selectingAgent(selection) {
  return { id: 'session', model: { current: () => selection, select: (next) => (selection = next) } }
}

const CHAT = { provider: 'deepseek-official', model: 'deepseek-flash' }
const MODE = { id: 'raw', name: 'Raw Mode' }

test('Continue, an empty message of the kind "retry", leads to a model call, and injected context does not', async () => {
  const { 'agent/pre-step': decide } = listenersOf(callOnlyForHumans)
  const decisionOn = (kind) =>
    decide({ messages: [{ role: 'user', content: [], source: { kind } }], step: 1 }, () => 'call')
  assert.deepEqual([await decisionOn('retry'), await decisionOn('goal')], ['call', { kind: 'reject' }])
})

test('where an agent selects its model, the route is selected before the request, and not changed in it', async () => {
  const route = { expectedModel: (id) => `model-of-${id}`, callConfig: async () => ({ model: 'other', maxTokens: 9 }) }
  const on = listenersOf((ctx) => pinRoute(ctx, MODE, 'ours'), { 'promptlab:raw': { open: () => route } })
  const agent = selectingAgent(CHAT)
  on['agent/inbox/claimed']({ agent, message: { role: 'user', source: { kind: 'user', rpcId: 'run' } } })
  assert.deepEqual(agent.model.current(), { provider: 'ours', model: 'model-of-run' })
  const config = await on['agent/request']({ agent }, async () => agent.model.current())
  assert.deepEqual(config, { provider: 'ours', model: 'model-of-run', maxTokens: 9 })
})

test('a mode that is off still takes the selection away from the chat model', () => {
  const agent = selectingAgent(CHAT)
  listenersOf((ctx) => pinRoute(ctx, MODE, 'ours'))['agent/status']({ agent, status: 'running' })
  assert.equal(agent.model.current().provider, 'ours')
})

test("a suggestion goes to the agent's own selection", async () => {
  const ctx = { get: (name) => (name === 'agents' ? { get: () => selectingAgent(CHAT) } : undefined) }
  assert.deepEqual(await selectedRoute(ctx, { header: { id: 'session' }, entries: [] }), CHAT)
})

test('an assembly without tools is not given any', async () => {
  const { 'system-prompt/assemble': assemble } = listenersOf(removeTools)
  assert.deepEqual(await assemble({}, {}, async () => ({ sections: [] })), { sections: [] })
})

test.run()
