import type { IncomingHttpHeaders } from 'node:http'

/** A message of either chat protocol. */
export interface WireMessage {
  role: string
  content?: string | null | { type: string; text?: string; content?: WireMessage['content'] }[]
}

/** The members of a request's JSON that the endpoint reads, on any route. `refusal` checks a body against its route. */
export interface RequestBody {
  model?: string
  stream?: boolean | null
  stream_options?: object | null
  stop?: string | string[] | null
  temperature?: number | null
  top_p?: number | null
  max_tokens?: number | null

  prompt?: string
  suffix?: string | null
  echo?: boolean | null
  logprobs?: number | null

  system?: string
  messages?: WireMessage[]
  tools?: { name?: string; function?: { name: string } }[] | null
}

/** A request as the endpoint got it. The last three members change while the reply is under way. */
export interface Recorded {
  kind: 'chat' | 'title' | 'completion'
  path: string
  headers: IncomingHttpHeaders
  /** All that the client sent, or undefined if that was not JSON. */
  body: RequestBody | undefined
  /** A chat request's system prompt, messages and tool names, the same in either protocol. */
  system: string
  said: { role: string; text: string }[]
  toolNames: string[]
  /** The answer text sent so far, without reasoning. */
  text: string
  /** The client left before the reply was over. */
  closedEarly: boolean
  /** Settles when the reply is over, however it ended. */
  done: Promise<void>
}

export interface Token {
  /** What the token adds to the text: empty for a fragment that completes no character. */
  text: string
  /** Its own spelling, where that differs from `text`: a fragment, or a token held back. */
  token?: string
  /** A fragment's bytes, for llama.cpp's layout. */
  bytes?: number[]
  logprob?: number
  /** Alternatives, as `[token, logprob]`. Cut to the number that the request asks for. */
  top?: [string, number][]
}

export interface ToolCall {
  name: string
  /** An object is sent as JSON, a string as it is. */
  arguments?: object | string
  id?: string
}

/** What to answer. Every member is optional; without `text`, `reasoning` or `toolCalls` the n-gram model writes the answer. */
export interface Reply {
  /** Only a request that passes this test gets the reply. */
  when?: (request: Recorded) => boolean
  /** How many requests get this reply. Default 1; may be `Infinity`. */
  times?: number

  /** A string is split into word-sized deltas; a list is one delta an item. Stops and `max_tokens` do not cut it. */
  text?: string | (string | Token)[]
  /** Chat only. */
  reasoning?: string | string[]
  /** Chat only. Several calls stream interleaved, and in the Messages protocol one after the other. */
  toolCalls?: ToolCall[]
  /** `null` sends no finish reason. */
  finish?: string | null
  /** Wire fields laid over the simulated usage; `null` sends none. */
  usage?: object | null
  /** Sends usage in an extra chunk with no choices, as vLLM does. */
  usageApart?: boolean
  /** Four parallel arrays (default), llama.cpp's `content` list, or null although asked for. */
  logprobs?: 'arrays' | 'llama.cpp' | null
  tokensPerChunk?: number

  /** Wait before the response headers. */
  delayMs?: number
  /** Time from one delta to the next. */
  paceMs?: number
  /** Stops after so many deltas, until the promise resolves or the client leaves. */
  hold?: { after: number; until?: Promise<unknown> }
  /** Writes the stream in pieces of this many bytes. */
  splitBytes?: number
  /** Drops the socket after this many bytes of the body. */
  cutAfterBytes?: number

  /** An HTTP error, with `message` in DeepSeek's error layout unless there is a `body`. */
  status?: number
  message?: string
  headers?: Record<string, string>
  /** The whole body, in place of an event stream. An object is sent as JSON. */
  body?: string | object
  /** An error event inside a 200, after the text and ahead of `[DONE]`. */
  streamError?: string | object
  /** The whole stream: an object becomes a `data:` event, a string is written as it is. No `[DONE]` is added. */
  raw?: (string | object)[]
}

export type Scripted = Reply | (((request: Recorded) => Reply | Promise<Reply>) & Pick<Reply, 'when' | 'times'>)

/** One write of a stream. */
export interface Frame {
  data: string
  /** Present on a delta: the answer text that it carries. */
  text?: string
}
