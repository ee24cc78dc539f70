// The one shape that every log format is read into. Times are epoch milliseconds, and 0 where the log has no clock.

export interface SessionHeader {
  version: number
  id: string
  createdAt?: number
  cwd?: string
  parentSession?: string
  origin?: string
  agentPreset?: string
  seedLength?: number
}

/** `text` and `reasoning` have `text`; `tool-call` has `id`, `name` and `arguments`. Plugins add other types. */
export interface ContentBlock {
  type: string
  text?: string
  id?: string
  name?: string
  arguments?: string
  [field: string]: unknown
}

export interface MessageSource {
  kind: string
  rpcId?: string
  provider?: string
  model?: string
  replayState?: { response?: unknown; blocks?: unknown[] }
  [field: string]: unknown
}

/** A message exactly as dsh logged it. Tool results differ by format: read them with `toolResultOf`. */
export interface Message {
  id?: string
  role: string
  content: ContentBlock[]
  source: MessageSource
  toolCallId?: string
  isError?: boolean
}

export interface Usage {
  /** The input tokens that were not read from the cache or written to it. */
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
  reasoningTokens?: number
}

/** Why a model call failed. dsh logs it as lossless JSON, so a member is absent, never undefined. */
export interface Failure {
  message: string
  /** dsh decides by this whether to retry. */
  code: string
  status?: number
  providerRetryAfterMs?: number
  requestId?: string
}

export interface RequestHeader {
  config: {
    provider: string
    model: string
    reasoningEffort?: string
    maxTokens?: number
    temperature?: number
    stop?: string[]
  }
  adapterDefaults?: Record<string, unknown>
  /** Formats 0 to 2. Later, the prompt is a `system` message on the surface. */
  system?: string
  /** Schemas in a real log. Upstream's test snapshots hold bare names or a placeholder instead. */
  tools?: unknown
}

export interface RequestContext {
  contextWindow?: number
  systemPromptUpdate?: string
  [field: string]: unknown
}

/** Where an entry stands in the log. */
export interface Place {
  seq: number
  time: number
  /** The turn and step last started, or 0. */
  turn: number
  step: number
  /** Copied from the parent when the session was forked. */
  inherited: boolean
  /** How many rows `deltas` had when this entry began. */
  deltasBefore: number
}

export interface MessageEntry extends Place {
  kind: 'message'
  message: Message
  /** The message replaced earlier ones, as a summary or a pruned result does, so it is no part of the transcript. */
  replacing: boolean
  /** On a `developer` message: the `seq` of the `request/header` marker that defines the tools it adds. */
  headerSeq?: number
  /** The positions of the images that dsh has stopped sending from this message. Set only on surfaces from then on. */
  offloadedImages?: number[]
}

/** Any event that is neither a message nor model output, known to us or not. */
export interface Marker extends Place {
  kind: 'marker'
  type: string
  data: Record<string, unknown>
  ignorable: boolean
}

/** One piece of a model's output: a text, a stretch of reasoning or a tool call. */
export interface Block {
  /** Its position in `SessionLog.blocks`. */
  number: number
  /** Its index in the attempt's stream. The settled message may leave blocks out, so positions there can differ. */
  index: number
  type: string
  /** The deltas so far, joined. For a tool call, its arguments. */
  text: string
  deltaCount: number
  /** Its text came in one piece, and not as deltas. */
  whole: boolean
  callId?: string
  name?: string
}

/** `interrupted`: the log stops, or moves on, with no word on how the attempt ended. */
export type Outcome = 'streaming' | 'completed' | 'failed' | 'cancelled' | 'interrupted'

/**
 * The surface is dsh's word for the messages that the model is sent. This is the surface at one moment: the first
 * `length` of `nodes`. Attempts share `nodes` until a message is replaced, so read it with `surfaceBefore`.
 */
export interface SurfaceCut {
  nodes: readonly MessageEntry[]
  length: number
}

/** One model call. Its `time` is that of the last event that prepared it: dsh does not log the moment of sending. */
export interface Attempt extends Place {
  kind: 'attempt'
  /** The attempt's number within its step, from 1. Each retry adds one. */
  attempt: number
  outcome: Outcome
  /** In order of first appearance. */
  blocks: Block[]
  /** The final message that dsh logged for the attempt, with `source.replayState`. A failed attempt has none. */
  message?: Message
  usage?: Usage
  finish?: { kind: string; failure?: Failure }
  /** The attempt's rows in `SessionLog.deltas` are those from `deltasBefore` up to, but not including, this one. */
  deltasEnd: number
  firstDeltaTime: number
  lastDeltaTime: number
  endTime: number
  header?: RequestHeader
  context?: RequestContext
  surface: SurfaceCut
}

export type Entry = MessageEntry | Attempt | Marker

export interface Turn {
  turn: number
  inherited: boolean
  startTime: number
  endTime: number
  /** Prompts, injected context, replies and tool results in order, without replacements. */
  messages: MessageEntry[]
  attempts: Attempt[]
  /** `completed`, `aborted`, `blocked`, `error`, `max-tokens`, `interrupted`, … Absent while the turn is open. */
  end?: { kind: string; error?: Failure }
}

/** One row for each delta, and one for each block that came whole, in log order. Only `length` rows are in use. */
export interface Deltas {
  length: number
  /** When each row was logged. A clock can be set back, so a time may be lower than the one before. */
  times: Float64Array
  /** The `number` of the block that grew. */
  blocks: Uint32Array
  /** The length of that block's text after the row. */
  ends: Uint32Array
}

/**
 * A whole session. While the session is live this grows in place: lists get longer, and only the last turn and the last
 * attempt change.
 */
export interface SessionLog {
  header: SessionHeader
  /** In log order. A settled reply is there twice: as its attempt, then as a message. */
  entries: Entry[]
  turns: Turn[]
  attempts: Attempt[]
  blocks: Block[]
  deltas: Deltas
  /** The messages, header and context that the next request starts from. */
  surface: readonly MessageEntry[]
  requestHeader?: RequestHeader
  requestContext?: RequestContext
  presetId?: string
  title?: string
  /** The `seq` of the next event. */
  nextSeq: number
  /** The line at which a file was cut off. Everything before it was read. */
  tornAtLine?: number
  /** The other logs of a "Session log" zip. */
  subagents: SessionLog[]
}
