// Gemini Mode sends a chat to a completion endpoint as one text. A round of it is a `User` line and the user's
// messages, then a `Gemini` line and the answer. This reads a session's messages as such rounds.
import type { Message } from '../../log/index.ts'
import { isPrompt } from '../../log/messages.ts'
import { type GeminiRecord, readGeminiRecord } from './record.ts'
import { closeThought, opensThought, THINK_CLOSE, THINK_OPEN } from './think.ts'

const ROLE_LINE = /^([ \t]*)(User|Gemini)(?=[ \t]*$)/gm

export interface Conversation {
  /** Every answered round, as it stands in a prompt. Each ends with a line feed. */
  rounds: string[]
  /** The messages to answer now, ending with a line feed. */
  question: string
  /** The record of the latest answer that has one. */
  latest?: GeminiRecord
  /** The prompt's prefix under which the latest answer was written. */
  prefix?: string
}

/** The start of an answer that the postfix dictates: all of it but its role line. */
export const leadOf = (postfix: string): string => postfix.replace(/^Gemini(\n|$)/, '')

function blocksOf({ content }: Message, type: string): string {
  return content.map((block) => (block.type === type ? block.text : '')).join('')
}

export const hasRoleLine = (text: string): boolean => text.search(ROLE_LINE) >= 0

/**
 * The user's side of a round. A line of theirs that is only a role name is put in quotes, so that it cannot start a
 * round.
 */
function questionOf(messages: Message[]): string {
  const text = messages.map((message) => blocksOf(message, 'text')).join('\n\n')
  return `User\n${text.replace(ROLE_LINE, '$1"$2"')}\n`
}

/** What followed the role line in an answer that has no record, judged by its visible blocks. */
function inferAnswer(message: Message, lead: string): string {
  const thought = blocksOf(message, 'reasoning')
  const text = blocksOf(message, 'text')
  const visible = thought && text ? `${thought}${THINK_CLOSE}\n${text}` : thought || text
  if (visible.trim() === '') return ''
  if (!thought) return opensThought(text) || text.startsWith(lead) ? text : lead + text
  const tagged = `${THINK_OPEN}\n${visible}`
  return opensThought(lead) && !tagged.startsWith(lead) ? lead + visible : tagged
}

/** The model's side of a round, or nothing if it is empty. */
function replyOf(message: Message, record: GeminiRecord | undefined, currentPostfix: string): string {
  const postfix = record?.postfix ?? currentPostfix
  const lead = leadOf(postfix)
  const answer = record ? lead + record.completion : inferAnswer(message, lead)
  return answer && `${postfix.slice(0, postfix.length - lead.length)}${closeThought(answer)}\n`
}

/**
 * Reads the human messages and their answers, and nothing else. A message that got no answer is left out, unless it
 * is one of the last `questions`, which are being asked now.
 */
export function readConversation(messages: readonly Message[], questions: number, postfix: string): Conversation {
  const rounds: string[] = []
  let unanswered: Message[] = []
  let latest: GeminiRecord | undefined
  let prefix: string | undefined
  for (const message of messages) {
    if (isPrompt(message)) unanswered.push(message)
    if (message.role !== 'assistant' || unanswered.length === 0) continue
    const record = readGeminiRecord(message.source?.replayState)
    const reply = replyOf(message, record, postfix)
    if (reply) rounds.push(questionOf(unanswered.slice(-(record?.questions ?? 1))) + reply)
    unanswered = []
    latest = record ?? latest
    prefix = record?.prefix ?? prefix
  }
  return { rounds, question: questionOf(unanswered.slice(-questions)), latest, prefix }
}
