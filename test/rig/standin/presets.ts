// Mirrors preset/agent-preset-registry/src/{index,mount}.ts: presets come from `register`, and there are no `roots`.
import { Context, EntryTree, Service, bindScopeParent, createScope, scopeOf } from './installed.ts'
import { importRow } from './rows.ts'
import { codedError } from './values.ts'

class PresetTree extends EntryTree {
  import(name) {
    return importRow(name, this.ctx.baseUrl)
  }

  write() {}
}

const isInside = (fiber, root) => fiber === root || (fiber.parent.fiber !== fiber && isInside(fiber.parent.fiber, root))

function leakedServices({ reflect: { store }, root, fiber }) {
  return Object.getOwnPropertySymbols(store)
    .filter((key) => isInside(store[key].fiber, fiber) && root[Context.isolate][store[key].name] === key)
    .map((key) => store[key].name)
}

async function mountRows(ctx, rows) {
  await ctx.fiber.await()
  const tree = new PresetTree(ctx)
  ctx.effect(() => () => tree.root.stop())
  await tree.root.update(structuredClone(rows))
  await tree.await()
  for (const entry of tree.entries()) await entry.fiber?.await()
  const leaked = leakedServices(ctx)
  if (leaked.length > 0) throw new Error(`Services of a preset need an isolate realm: ${leaked}`)
  return tree
}

/** Why no session can start in this revision. A row that still waits for a service counts. */
async function problemOf(revision) {
  await revision.ready
  if (revision.failure) return revision.failure
  for (const { fiber, options } of revision.tree.entries()) {
    const missing = Object.keys(fiber?.inject ?? {}).find((name) => fiber.ctx.get(name) === undefined)
    if (missing) return `${options.name}: waiting for ${missing}`
  }
}

/** An unregistered revision keeps its rows for as long as an agent uses them. */
async function collect(revision) {
  if (revision.retired && revision.users === 0) await revision.scope.dispose()
}

export class AgentPresets extends Service {
  static inject = ['loader']
  defaultId = 'standard'
  revisions = new Map()
  bindings = new WeakMap()

  constructor(ctx) {
    super(ctx, 'agentPresets')
    this.owner = ctx
  }

  /** The disposer is the caller's to run: no fiber owns it. */
  async register(definition) {
    const { id, plugins } = definition
    if (this.revisions.has(id)) throw new Error(`Duplicate agent preset: ${id}`)
    const revision = { definition, users: 0, retired: false }
    revision.scope = createScope(this.owner, revision)
    revision.ready = mountRows(revision.scope.ctx.extend({ baseUrl: this.ctx.baseUrl }), plugins).then(
      (tree) => (revision.tree = tree),
      (error) => (revision.failure = (error.errors ?? [error]).map(({ message }) => message).join('\n')),
    )
    this.revisions.set(id, revision)
    await revision.ready
    return async () => {
      if (revision.retired) return
      revision.retired = true
      this.revisions.delete(id)
      await collect(revision)
    }
  }

  async list() {
    const rows = [...this.revisions.values()].map(async (revision) => {
      const { plugins: _, ...shown } = revision.definition
      const broken = await problemOf(revision)
      return { ...shown, ...(broken && { broken }) }
    })
    return Promise.all(rows)
  }

  async resolve(id = this.defaultId) {
    const revision = this.revisions.get(id)
    if (!revision) throw codedError('agent-preset/not-found', `Unknown agent preset: ${id}`)
    const broken = await problemOf(revision)
    return { id, ...(broken && { broken }) }
  }

  async mount(agentCtx, id) {
    const { broken } = await this.resolve(id)
    if (broken) throw codedError('agent-preset/invalid', broken)
    const agent = scopeOf(agentCtx)
    const revision = this.revisions.get(id)
    const previous = this.bindings.get(agent)
    revision.users++
    this.bindings.set(agent, { revision, link: previous?.link ?? bindScopeParent(agent, revision) })
    if (!previous) return
    previous.link.rebind(revision)
    previous.revision.users--
    await collect(previous.revision)
  }

  composedPreset(agentCtx) {
    return this.bindings.get(scopeOf(agentCtx))?.revision.definition.id
  }

  async select(agent, agentPreset) {
    if (agent.session.snapshotEvents().some(({ type }) => type === 'turn/start')) {
      throw codedError('agent-preset/locked', 'This session has already started')
    }
    await this.mount(agent.ctx, agentPreset)
    agent.session.append('agent-preset/selected', { agentPreset })
    this.owner.emit('agent-preset/selected', agent.id, agentPreset)
    return agentPreset
  }
}
