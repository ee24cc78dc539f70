// The shapes of the events in a dsh log, and the checks after which the rest of the project can trust them. The checks
// run for every event, so for speed they are plain conditions and not schemas.
import { isRecord } from '../json.ts'
import type { Attempt, ContentBlock, Message, Usage } from './model.ts'

export type Fields = Record<string, unknown>

export interface LogEvent {
  type: string
  seq?: number
  time?: number
  /** A packed row, which holds a run of deltas, has these two in place of `seq` and `time`. */
  seq0?: number
  time0?: number
  data?: Fields
  surfaceOp?: 'append' | { start?: number; end?: number; startSeq?: number; endSeq?: number }
  ignorable?: boolean
}

export interface LoggedChunk {
  type: string
  index: number
  blockType?: string
  text?: string
  id?: string
  name?: string
  argumentsDelta?: string
  block?: ContentBlock
  usage?: Usage
  reason?: Attempt['finish']
}

/** Deltas of one block in a row: the `data` of a packed row, or a record of `data.stream`. */
export interface DeltaRun {
  index: number
  dt: number[]
  texts?: string[]
  args?: string[]
  id?: string
  name?: string
}

export type StreamRecord =
  | (DeltaRun & { type: string; time0?: number })
  | { type: 'chunk'; time?: number; chunk: LoggedChunk }

export const RUN_BLOCK_TYPES: ReadonlyMap<string, string> = new Map([
  ['text-chunks', 'text'],
  ['reasoning-chunks', 'reasoning'],
  ['tool-call-chunks', 'tool-call'],
])

export function check(condition: boolean, fault: string): asserts condition {
  if (!condition) throw new TypeError(fault)
}

/** A logged time, or 0 if it is missing or invalid. */
export function clock(time: unknown): number {
  return Number.isFinite(time) && (time as number) > 0 ? (time as number) : 0
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

export function checkBlock(block: unknown): asserts block is ContentBlock {
  check(isRecord(block) && typeof block.type === 'string', 'a content block has no type')
  if (block.type === 'text' || block.type === 'reasoning') check(typeof block.text === 'string', 'a block has no text')
  if (block.type === 'tool-call') check(typeof block.arguments === 'string', 'a tool call has no arguments')
  if (block.type === 'tool-result') checkContent(block.content)
}

function checkContent(content: unknown): void {
  check(Array.isArray(content), 'a message has no content')
  for (const block of content) checkBlock(block)
}

/** The message of a message event. Early logs have no wrapper around it, and no role or source in it. */
export function messageOf(data: Fields, role: string): Message {
  const message = isRecord(data.message) ? data.message : data
  checkContent(message.content)
  const hasSource = isRecord(message.source) && typeof message.source.kind === 'string'
  if (hasSource && typeof message.role === 'string') return message as unknown as Message
  return { ...message, role, source: hasSource ? message.source : { kind: role } } as unknown as Message
}
