import { nanoid } from 'nanoid'
import type { RunSpec } from '../src/core/request/playground/run-spec.ts'
import { DEFAULT_SETTINGS, type Settings } from '../src/core/request/playground/settings.ts'
import type { DshApi } from './dsh-api.ts'

/** The id of Playground Mode. */
export const PLAYGROUND = 'completion-plan-b'

/** A run spec with its settings at the top level. */
type RunOptions = Partial<Omit<RunSpec, 'settings'> & Settings>

/** Starts a Playground run as the editor does. */
export function postRun(
  dsh: Pick<DshApi, 'route'>,
  sessionId: string,
  prompt: string,
  { suffix = '', parent, spans = [], ...settings }: RunOptions = {},
): Promise<Response> {
  const spec: RunSpec = { settings: { ...DEFAULT_SETTINGS, maxTokens: 8, ...settings }, suffix, parent, spans }
  return dsh.route('run', { sessionId, id: nanoid(), prompt, ticket: spec })
}
