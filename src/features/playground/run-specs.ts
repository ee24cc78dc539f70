import type { RunSpec } from '../../core/request/playground/run-spec.ts'
import type { Context } from '../../harness/context.ts'
import { openFileStore } from '../../harness/files.ts'
import { RouteError } from '../../wire/route.ts'
import { RunSpecFile } from './stored.ts'

/**
 * Run specs by request id, kept in files from the press of Run until the session log holds them. The file of a run that
 * failed or that dsh cancelled stays, because dsh keeps no `replayState` for such a run.
 */
export interface RunSpecs {
  add(id: string, spec: RunSpec): Promise<void>
  find(id: string | undefined): Promise<RunSpec | undefined>
  /** A run spec's model, read from memory. Undefined unless the run spec was added since the feature started. */
  modelOf(id: string | undefined): string | undefined
  ids(): Promise<string[]>
  remove(id: string): Promise<void>
}

/** A longer request id is not one of ours, and may be too long for a file name. */
const MAX_ID_LENGTH = 40

export function openRunSpecs(ctx: Context): RunSpecs {
  const store = openFileStore(ctx, 'tickets', RunSpecFile)
  const models = new Map<string | undefined, string>()
  return {
    add: (id, spec) =>
      store.update(id, (current) => {
        if (current) throw new RouteError(409, 'duplicate-run', `A run with the id "${id}" has been started already.`)
        models.set(id, spec.settings.model)
        return { format: 1 as const, ticket: spec }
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
