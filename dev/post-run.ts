import { nanoid } from 'nanoid'
import { DEFAULT_SETTINGS } from '../src/core/request/playground/settings.ts'

export const PLAYGROUND = 'completion-plan-b'

/** Starts a run as the editor does. Members beside `suffix`, `parent` and `spans` are settings. */
export function postRun(dsh, sessionId, prompt, { suffix = '', parent, spans = [], ...settings } = {}) {
  const ticket = { settings: { ...DEFAULT_SETTINGS, maxTokens: 8, ...settings }, suffix, parent, spans }
  return dsh.route('run', { sessionId, id: nanoid(), prompt, ticket })
}
