// What a row's `name` resolves to: a stand-in for one of dsh's packages, or a module found from the profile.
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import * as deepseekRoute from './deepseek-route.ts'
import { Group, importInstalled } from './installed.ts'
import * as toolSkill from './tool-skill.ts'

/** Mirrors preset/persona/src/index.ts, where `prefix` took the place of `text`. */
const persona = {
  inject: ['systemPrompt'],
  apply(ctx, { prefix, complete = false, includeRuntimeContext = true }) {
    if (typeof prefix !== 'string') throw new TypeError('persona: $.prefix is required')
    ctx.systemPrompt.section({ name: 'deployment:persona-prefix', order: 0, text: prefix, complete })
    if (!includeRuntimeContext) ctx.systemPrompt.suppressRuntimeContext()
  },
}

/** Mirrors core/agent-tool-presentation/src/index.ts. */
const toolPresentation = {
  inject: ['tools'],
  apply(ctx, { mode }) {
    if (mode !== 'native' && mode !== 'ptc') throw new TypeError('tool-presentation: $.mode is native or ptc')
    ctx.tools.presentations.add(ctx, mode)
  },
}

const toolFs = {
  inject: ['tools'],
  apply(ctx) {
    const parameters = { type: 'object', properties: { file_path: { type: 'string' } } }
    ctx.tools.register({ name: 'read', description: 'Read a file.', parameters, execute: () => 'The file is empty.' })
  },
}

const STOCK = {
  'cordis:group': Group,
  '@deepseek-ai/dsh-agent-tool-presentation': toolPresentation,
  // These two do no work here. They hold a preset to the wiring of bundle/web-app/presets/standard.patch.yml.
  '@deepseek-ai/dsh-command-compact': { inject: ['compaction'], apply() {} },
  '@deepseek-ai/dsh-compaction-basic': { apply: (ctx) => void ctx.provide('compaction', {}) },
  '@deepseek-ai/dsh-llm-deepseek': deepseekRoute,
  '@deepseek-ai/dsh-persona': persona,
  '@deepseek-ai/dsh-skill-filesystem': await importInstalled('@deepseek-ai/dsh-skill-filesystem'),
  '@deepseek-ai/dsh-tool-fs': toolFs,
  '@deepseek-ai/dsh-tool-skill': toolSkill,
}

export const STANDARD_PRESET = {
  id: 'standard',
  order: 1,
  plugins: [
    { name: '@deepseek-ai/dsh-persona', config: { prefix: 'You are a coding agent.' } },
    { name: '@deepseek-ai/dsh-tool-fs' },
    { name: '@deepseek-ai/dsh-skill-filesystem' },
    { name: '@deepseek-ai/dsh-tool-skill' },
  ],
}

export function importRow(name, baseUrl) {
  if (Object.hasOwn(STOCK, name)) return STOCK[name]
  if (name.startsWith('@deepseek-ai/')) throw new Error(`The stand-in has no row for ${name}`)
  return import(name.startsWith('file:') ? name : pathToFileURL(createRequire(baseUrl).resolve(name)).href)
}
