import { scopeChainOf, scopeOf, scopeTarget } from './installed.ts'

/** Registrations that belong to the caller's fiber and scope. Mirrors core/scope/src/store.ts. */
export class ScopedList {
  entries = new Set()

  add(ctx, value) {
    const entry = { scope: scopeOf(ctx), value }
    return ctx.effect(() => {
      this.entries.add(entry)
      return () => this.entries.delete(entry)
    })
  }

  /** What `agent` sees: global values first, its own last. */
  visibleTo(agent) {
    const scopes = [undefined, ...scopeChainOf(agent).reverse()]
    return scopes.flatMap((scope) =>
      [...this.entries].filter((entry) => entry.scope === scope).map(({ value }) => value),
    )
  }
}

/**
 * Tells the listeners in `agent`'s scope chain. Mirrors core/agent/src/dispatch.ts, which only logs a listener's
 * failure; here it goes to standard error, where the suite looks for it.
 */
export function notify(ctx, agent, name, ...payload) {
  const args = [scopeTarget({}, agent), name, ...payload]
  for (const listener of ctx.events.dispatch('emit', args)) {
    Promise.try(listener, ...args).catch((error) => console.error(`A listener of ${name} failed:`, error))
  }
}
