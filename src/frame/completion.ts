// The raw bodies of our own two routes, made by the code that sends them.
import type { CompletionBody } from '../completion/body.ts'
import type { Template } from '../completion/gemini/prompt.ts'
import { rebuildGeminiRequest } from '../completion/gemini/rebuild.ts'
import { GEMINI_ROUTE, PLAYGROUND_ROUTE } from '../completion/ids.ts'
import type { Attempt } from '../log/index.ts'
import type { Note } from './protocol.ts'

export interface Completion {
  body: CompletionBody
  /** The name of the endpoint in the config, if it was not the default one. */
  endpoint?: string
  notes: Note[]
}

export function isCompletionRoute({ header }: Attempt): boolean {
  return header?.config.provider === GEMINI_ROUTE || header?.config.provider === PLAYGROUND_ROUTE
}

function geminiCompletion(attempt: Attempt, configured: Template | undefined): Completion {
  const { body, prefix, basis } = rebuildGeminiRequest(attempt, configured ?? { prefix: '', postfix: '' })
  const notes: Note[] = []
  if (basis !== 'own-record') notes.push(basis === 'config' && !configured ? 'prefixUnknown' : 'prefixAssumed')
  if (configured && prefix !== configured.prefix) notes.push('prefixChanged')
  return { body, notes }
}

/** `template` is today's Gemini prefix and postfix, if the config can be read. */
export function completionOf(attempt: Attempt, template: Template | undefined): Completion | undefined {
  if (attempt.header?.config.provider === GEMINI_ROUTE) return geminiCompletion(attempt, template)
  return undefined
}
