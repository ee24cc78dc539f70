import * as v from 'valibot'
import { RunSpec } from '../../core/request/playground/run-spec.ts'
import type { Context } from '../../harness/context.ts'
import { openFileStore } from '../../harness/files.ts'
import { RouteError } from '../../wire/route.ts'

const StoredTicket = v.object({ format: v.literal(1), ticket: RunSpec })

/**
 * Tickets by request id, from Run until the session log holds them. That of a run which failed or which dsh cancelled
 * stays, because dsh keeps no `replayState` for it.
 */
export interface RunSpecs {
  add(id: string, ticket: RunSpec): Promise<void>
  find(id: string | undefined): Promise<RunSpec | undefined>
  /** Without waiting, for a ticket that was added since the feature started. */
  modelOf(id: string | undefined): string | undefined
  ids(): Promise<string[]>
  remove(id: string): Promise<void>
}

/** Longer ids are not ours, and could not name a file. */
const MAX_ID_LENGTH = 40

export function openRunSpecs(ctx: Context): RunSpecs {
  const store = openFileStore(ctx, 'tickets', StoredTicket)
  const models = new Map<string | undefined, string>()
  return {
    add: (id, ticket) =>
      store.update(id, (current) => {
        if (current) throw new RouteError(409, 'duplicate-run', `A run with the id "${id}" has been started already.`)
        models.set(id, ticket.settings.model)
        return { format: 1 as const, ticket }
      }),
    find: async (id) => (id && id.length <= MAX_ID_LENGTH ? (await store.read(id))?.ticket : undefined),
    modelOf: (id) => models.get(id),
    ids: store.keys,
    remove(id) {
      models.delete(id)
      return store.remove(id)
    },
  }
}
