import { DEFAULT_LOGPROB_SETTINGS, settingsInRange } from '../../core/request/playground/settings.ts'
import type { Sessions } from '../../harness/sessions.ts'
import type { Drafts } from './drafts.ts'
import type { RunSpecs } from './run-specs.ts'
import { readRun } from './runs.ts'

export interface Stores {
  drafts: Drafts
  runSpecs: RunSpecs
}

/**
 * A session's draft. One that has runs but no draft gets an empty one with the settings of its last run: with the defaults,
 * text that was kept on a local model would go to the default endpoint.
 */
export async function currentDraft(
  sessions: Sessions,
  { drafts, runSpecs }: Stores,
  sessionId: string,
): ReturnType<Drafts['read']> {
  const saved = await drafts.read(sessionId)
  if (saved.draft) return saved
  for (const turn of (await sessions.read(sessionId))?.turns.toReversed() ?? []) {
    const last = (await readRun(turn, runSpecs.find))?.spec?.settings
    if (!last) continue
    // A session that was only ever prompted from elsewhere chose no model, and follows the config.
    const settings = settingsInRange(turn.inherited ? last : { ...last, model: '' })
    return { ...saved, draft: { text: '', spans: [], settings, logprob: DEFAULT_LOGPROB_SETTINGS } }
  }
  return saved
}
