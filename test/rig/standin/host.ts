// The services of bundle/base and bundle/web-app that a plugin of our kind can reach.
import { join } from 'node:path'
import { Agents } from './agent.ts'
import { connectionService } from './connection.ts'
import { late } from './generation.ts'
import { Context, importInstalled } from './installed.ts'
import { Llm } from './llm.ts'
import { AgentPresets } from './presets.ts'
import { loadProfile } from './profile.ts'
import * as projections from './projections.ts'
import { STANDARD_PRESET } from './rows.ts'
import { SessionController } from './session-controller.ts'
import { SessionQuery } from './session-query.ts'
import { Sessions } from './session.ts'
import { openStorage } from './storage.ts'
import { SystemPrompt } from './system-prompt.ts'
import * as titles from './titles.ts'
import { toolsService } from './tools.ts'

const { default: Credentials } = await importInstalled('@deepseek-ai/dsh-credentials-local')
const { default: Skills } = await importInstalled('@deepseek-ai/dsh-skill')

function defaultModel() {
  let selection = { provider: 'deepseek-official', model: 'deepseek-flash' }
  return {
    currentSelection: () => selection,
    saveSelection: async (next) => void (selection = next),
  }
}

/** Mirrors settings/settings/src/index.ts: forms over the rows' own config, with no `get` and no `register`. */
function settingsOf(root) {
  const entries = () => [...root.get('loader').entries()]
  return { describe: () => entries().map(({ options }) => ({ ns: options.id, value: options.config ?? {} })) }
}

export async function bootHost({ home, trustedHosts }) {
  const root = new Context()
  const storage = openStorage(join(home, 'sessions'))
  root.provide('dshHomePath', (...segments) => join(home, ...segments))
  root.provide('agentDefaultModel', defaultModel())
  root.provide('settings', settingsOf(root))
  if (late) root.provide('workingDirectory', { ensure: async (agent) => agent.session.header.cwd })
  for (const plugin of [Credentials, Skills, Llm, Sessions, Agents, SystemPrompt, toolsService, titles]) {
    await root.plugin(plugin)
  }
  await root.plugin(SessionQuery, storage)
  await root.plugin(projections)
  await root.plugin(connectionService, trustedHosts)
  await loadProfile(root, join(home, 'profiles', 'web'))
  // As upstream, some services arrive after a bundle's row has started.
  await root.plugin(AgentPresets)
  await root.plugin(SessionController, storage)
  await root.get('agentPresets').register(STANDARD_PRESET)
  return root
}
