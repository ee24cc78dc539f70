// Rebuilds the body of a Playground or Gemini Mode request, with the same code that made it when it was sent.
import { type CompletionBody, completionBody } from '../endpoint/body.ts'
import { GEMINI_ROUTE, PLAYGROUND_ROUTE } from '../ids.ts'
import { type Attempt, isPrompt, surfaceBefore, textOf } from '../log/index.ts'
import type { Template } from './gemini/prompt.ts'
import { rebuildGeminiRequest } from './gemini/rebuild.ts'
import { readGeminiRecord } from './gemini/record.ts'
import { readRunRecord } from './playground/record.ts'
import { playgroundBody } from './playground/run-spec.ts'

export type CompletionNote = 'prefixAssumed' | 'prefixUnknown' | 'prefixChanged' | 'noRecord' | 'samples'

export interface Completion {
  body: CompletionBody
  /** For a Playground run that left a record: the endpoint's name in the config, and its host at the time. */
  endpoint?: string
  host?: string
  notes: CompletionNote[]
}

export function isCompletionRoute({ header }: Attempt): boolean {
  return header?.config.provider === GEMINI_ROUTE || header?.config.provider === PLAYGROUND_ROUTE
}

function geminiCompletion(attempt: Attempt, configured: Template | undefined): Completion {
  const { body, prefix, basis } = rebuildGeminiRequest(attempt, configured ?? { prefix: '', postfix: '' })
  const notes: CompletionNote[] = []
  if (basis !== 'own-record') notes.push(basis === 'config' && !configured ? 'prefixUnknown' : 'prefixAssumed')
  if (configured && prefix !== configured.prefix) notes.push('prefixChanged')
  return { body, notes }
}

function playgroundCompletion(attempt: Attempt): Completion {
  const prompt = textOf(surfaceBefore(attempt).findLast(({ message }) => isPrompt(message))?.message.content ?? [])
  const record = readRunRecord(attempt.message?.source.replayState)
  if (!record) {
    const { model, maxTokens = 0, temperature, stop: stops = [] } = attempt.header!.config
    return {
      body: completionBody({ model, prompt, maxTokens, temperature, stops, candidates: 0 }),
      notes: ['noRecord'],
    }
  }
  const { ticket: runSpec, host } = record
  const { endpoint, samples } = runSpec.settings
  return { body: playgroundBody(prompt, runSpec), endpoint, host, notes: samples > 1 ? ['samples'] : [] }
}

/** Whether the records of two Gemini answers in a row show that the second prompt only adds a round to the first. */
export function addsOneRound(previous: Attempt, attempt: Attempt): boolean {
  const [before, after] = [previous, attempt].map(({ message }) => readGeminiRecord(message?.source.replayState))
  if (!before || !after) return false
  return after.prefix === undefined && after.postfix === before.postfix && after.dropped === before.dropped
}

/** `template` is today's Gemini prefix and postfix, if the config can be read. */
export function completionOf(attempt: Attempt, template: Template | undefined): Completion | undefined {
  if (attempt.header?.config.provider === GEMINI_ROUTE) return geminiCompletion(attempt, template)
  return isCompletionRoute(attempt) ? playgroundCompletion(attempt) : undefined
}
