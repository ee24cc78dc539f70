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
 * A session's draft. A session that has runs but no draft gets an empty one with the settings of its last run. The
 * default settings could send text that has only been on a local model to the default endpoint.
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
    // If the run is the session's own and left no draft, it came from outside our editor. Nobody chose its model, so
    // the config goes on deciding.
    const settings = settingsInRange(turn.inherited ? last : { ...last, model: '' })
    return { ...saved, draft: { text: '', spans: [], settings, logprob: DEFAULT_LOGPROB_SETTINGS } }
  }
  return saved
}
