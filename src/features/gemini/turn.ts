import type { CompletionBody } from '../../core/endpoint/body.ts'
import { CompletionError } from '../../core/endpoint/failure.ts'
import { replyFactsOf } from '../../core/endpoint/reply-facts.ts'
import type { CompletionEvent } from '../../core/endpoint/stream.ts'
import type { Message } from '../../core/log/index.ts'
import { isPrompt } from '../../core/log/messages.ts'
import { leadOf, readConversation } from '../../core/request/gemini/conversation.ts'
import { geminiBody, roundsToDrop, type Sampling, type Template } from '../../core/request/gemini/prompt.ts'
import type { GeminiRecord } from '../../core/request/gemini/record.ts'
import type { AdapterChunk } from '../../harness/llm.ts'
import { Answer } from './answer.ts'

export interface GeminiSettings extends Template, Sampling {
  contextWindow: number
  echo: boolean
  foldThought: boolean
}

/** How many of the oldest rounds a prompt leaves out, and how many longer prompts the endpoint has refused. */
export interface Shortening {
  dropped: number
  overflows: number
}

export interface GeminiTurn {
  messages: readonly Message[]
  /** How many of the last human messages the turn answers. */
  questions: number
  complete(body: CompletionBody): AsyncIterable<CompletionEvent>
  /** Called before each shorter request that follows one which the endpoint refused as too long. */
  onShortened?(shortening: Shortening): void
}

function refuseAttachments({ messages, questions }: GeminiTurn): void {
  const asked = messages.filter(isPrompt).slice(-questions)
  const attachment = asked.flatMap(({ content }) => content).find(({ type }) => type !== 'text')
  if (!attachment) return
  const message = `Gemini Mode reads text only, so this message was not sent. Send it again without the ${attachment.type}, or use another mode.`
  throw new CompletionError({ code: 'INVALID_REQUEST', message })
}

/** The code is our own, because dsh retries its EMPTY_RESPONSE five times, and the user would pay for each. */
const emptyCompletion = (): CompletionError =>
  new CompletionError({
    code: 'EMPTY_COMPLETION',
    message: 'The model wrote nothing, so this round is left out of the conversation. Send your message again.',
  })

const isOverflow = (error: unknown): error is CompletionError =>
  error instanceof CompletionError && error.code === 'CONTEXT_WINDOW_EXCEEDED'

const stillTooLong = ({ failure }: CompletionError, requests: number): CompletionError =>
  new CompletionError({
    ...failure,
    message: `${failure.message} It was sent ${requests} times with ever fewer of the earlier rounds, and last with none.`,
  })

/** Streams one answer. Any failure is thrown as a `CompletionError`, so that dsh stores no message for the round. */
export async function* streamTurn(turn: GeminiTurn, settings: GeminiSettings): AsyncGenerator<AdapterChunk> {
  refuseAttachments(turn)
  const { prefix, postfix, model, maxTokens, stops } = settings
  const conversation = readConversation(turn.messages, turn.questions, postfix)

  async function* ask(dropped: number, overflows = 0): AsyncGenerator<AdapterChunk> {
    const answer = new Answer({ ...settings, lead: leadOf(postfix) })
    const body = geminiBody(conversation, { prefix, postfix, dropped }, { model, maxTokens, stops })
    try {
      for await (const event of turn.complete(body)) {
        if (event.kind === 'text') {
          yield* answer.append(event.text)
          continue
        }
        yield* answer.end()
        if (event.usage) yield { type: 'usage', usage: event.usage }
        if (answer.isEmpty) throw emptyCompletion()
        const response: GeminiRecord = {
          format: 2,
          ...(prefix !== conversation.prefix && { prefix }),
          postfix,
          dropped,
          questions: turn.questions,
          completion: answer.completion,
          ...replyFactsOf(event),
          ...(overflows > 0 && { overflows }),
        }
        yield {
          type: 'finish',
          reason: { kind: event.reason === 'length' ? 'max-tokens' : 'stop' },
          replayState: { response },
        }
      }
    } catch (error) {
      const kept = conversation.rounds.length - dropped
      if (!isOverflow(error) || !answer.isEmpty) throw error
      if (kept === 0) throw overflows > 0 ? stillTooLong(error, overflows + 1) : error
      // The endpoint's window is smaller than the configured one, or the estimate was too low.
      const shorter = { dropped: dropped + Math.ceil(kept / 2), overflows: overflows + 1 }
      turn.onShortened?.(shorter)
      yield* ask(shorter.dropped, shorter.overflows)
    }
  }

  yield* ask(roundsToDrop(conversation, settings, settings.contextWindow - maxTokens))
}
