import * as v from 'valibot'
import type { Context } from '../../harness/context.ts'
import { openFileStore } from '../../harness/files.ts'
import type { Preferences } from './routes.ts'

const KEY = 'preferences'

/** `suggest/preferences.json`. It holds only what was set on the Settings page, so that the config decides the rest. */
const Stored = v.object({
  format: v.literal(1),
  automatic: v.optional(v.boolean()),
  forgottenAt: v.optional(v.number()),
})

export interface PreferenceStore {
  /** Always the same object, changed in place. */
  current: Preferences
  save(change: Partial<Preferences>): Promise<void>
}

/** Rejects for a damaged file: going on without it would draw on history that was to be forgotten. */
export async function openPreferences(ctx: Context, automatic: boolean): Promise<PreferenceStore> {
  const files = openFileStore(ctx, 'suggest', Stored)
  const stored = await files.read(KEY)
  const current = { automatic: stored?.automatic ?? automatic, forgottenAt: stored?.forgottenAt ?? 0 }
  return {
    current,
    async save(change) {
      await files.update(KEY, (previous) => ({ ...previous, ...change, format: 1 }))
      Object.assign(current, change)
    },
  }
}
