import type { Usage } from '../log/index.ts'

export interface AnsweredCall {
  name: string
  /** As the model wrote them, so they need not be valid JSON. */
  arguments: string
}

/** What a model said to one request, in any protocol. */
export interface ModelAnswer {
  reasoning: string
  text: string
  toolCalls: AnsweredCall[]
  /** The token limit ended it. */
  isCut?: boolean
  usage?: Usage
}

/** Hears the answer so far after each piece of it. It is given the same object each time. */
export type AnswerListener = (answer: ModelAnswer) => void

export const emptyAnswer = (): ModelAnswer => ({ reasoning: '', text: '', toolCalls: [] })

/** Puts an answer together from deltas. The pieces of several tool calls may come interleaved. */
export class AnswerBuilder {
  readonly answer = emptyAnswer()
  readonly #calls = new Map<unknown, AnsweredCall>()

  get hasOutput(): boolean {
    const { reasoning, text, toolCalls } = this.answer
    return reasoning !== '' || text !== '' || toolCalls.length > 0
  }

  /** The tool call that a stream knows by `key`. The first use of a key adds the call to the answer. */
  call(key: unknown): AnsweredCall {
    let call = this.#calls.get(key)
    if (!call) {
      this.#calls.set(key, (call = { name: '', arguments: '' }))
      this.answer.toolCalls.push(call)
    }
    return call
  }
}
