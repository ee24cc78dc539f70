// What the stand-ins take unchanged from the pinned dsh: Cordis, its loader, and the parts that newer dsh kept.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

const hoisted = join(realpathSync(join(import.meta.dirname, '../dsh/node_modules')), '.pnpm/node_modules')

export const resolveInstalled = createRequire(join(hoisted, 'index.js')).resolve
export const importInstalled = (name) => import(pathToFileURL(resolveInstalled(name)).href)

export const { Context, Service } = await importInstalled('@deepseek-ai/cordis')
export const { EntryTree, Group, Loader } = await importInstalled('@deepseek-ai/cordis-plugin-loader')
export const { BlockAssembler, LlmError, deepFreeze } = await importInstalled('@deepseek-ai/dsh-llm')
export const { bindScopeParent, createScope, scopeChainOf, scopeOf, scopeTarget } =
  await importInstalled('@deepseek-ai/dsh-scope')
