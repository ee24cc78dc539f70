import { isDeepStrictEqual } from 'node:util'
import { late } from './generation.ts'

const selectionOf = ({ provider, model, reasoningEffort }) => ({
  provider,
  model,
  ...(reasoningEffort && { reasoningEffort }),
})

/** The latest choice or request in the log. An effort that the adapter filled in is no choice. */
function recorded(session) {
  const last = session.snapshotEvents().findLast(({ type }) => type === 'model/selection' || type === 'request/header')
  if (last?.type !== 'request/header') return last?.data
  const { config, adapterDefaults } = last.data.header
  return selectionOf({ ...config, ...(adapterDefaults?.reasoningEffort && { reasoningEffort: undefined }) })
}

/**
 * Mirrors core/agent/src/model-selection.ts. Mid applies the choice in an `agent/request` listener, which a plugin
 * can wrap. Late puts it on `agent.model` (guide v0.2.1-alpha.4/session-model-selection).
 */
export function installModelChoice(agent) {
  const choice = {
    current: () => recorded(agent.session) ?? agent.options,
    select(selection) {
      if (isDeepStrictEqual(recorded(agent.session), selectionOf(selection))) return
      agent.session.append('model/selection', selectionOf(selection))
    },
  }
  if (late) agent.model = choice
  else {
    agent.ctx.on('agent/request', async (_payload, next) => {
      const { reasoningEffort: _, ...controls } = await next()
      return { ...controls, ...choice.current() }
    })
  }
  return choice
}

export function assertSameRoute(selection, config) {
  if (isDeepStrictEqual(selectionOf(selection), selectionOf(config))) return
  throw new Error('agent/request may not change the provider, the model or the reasoning effort')
}
