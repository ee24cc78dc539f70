// Which parts each request of a session held. Requests repeat each other, so the ledger keeps each part once, with the
// run of attempts that held it. Its size, and the time to build it, follow the log's and not the sum of all requests.
import type { Attempt, Message, SessionLog } from '../log/index.ts'
import { isCompletionRoute } from '../request/completion.ts'
import { partIdentity } from '../request/diff.ts'
import { estimateTokens } from '../request/estimate.ts'
import type { Template } from '../request/gemini/prompt.ts'
import { neutralRequest } from '../request/neutral.ts'
import { type Part, partsOf, tokensOf, wholeText } from '../request/parts.ts'
import { rebuildRequest } from '../request/rebuild.ts'

/** A part, and the attempts in a row whose requests held it. */
export interface Stay {
  part: Part
  /** Positions among the ledger's attempts. `to` is the first without the part, or Infinity while it stays. */
  from: number
  to: number
  /** The part's first row in the request at `from`. */
  row: number
  /** Where the part's text starts in that row. Above 0 only for what a raw prompt adds to the one before. */
  offset: number
}

/** Messages of these roles can change the system prompt or the tools, so their request is rebuilt whole. */
const isInstruction = ({ role }: Message): boolean => role === 'system' || role === 'developer'

/** The parts that `attempt` adds to `previous`. Undefined if it may differ in any other way. */
function appendedParts(previous: Attempt, attempt: Attempt): Part[] | undefined {
  const { nodes, length } = attempt.surface
  if (nodes !== previous.surface.nodes || attempt.header !== previous.header) return undefined
  if (length < previous.surface.length || isCompletionRoute(attempt)) return undefined
  const added = nodes.slice(previous.surface.length, length)
  if (added.some(({ message }) => isInstruction(message))) return undefined
  return partsOf(neutralRequest({ ...attempt, header: undefined, surface: { nodes: added, length: added.length } }))
}

const rawPromptOf = (parts: Part[]): string | undefined =>
  parts.length === 1 && parts[0].section === 'prompt' ? wholeText(parts[0]) : undefined

export class Ledger {
  readonly attempts: Attempt[] = []
  /** The estimated tokens of each attempt's request. */
  readonly estimates: number[] = []
  /** In the order in which they began. */
  readonly stays: Stay[] = []
  readonly #log: SessionLog
  readonly #template: Template | undefined
  /** The stays of the last request, by the identity of their parts. */
  #open = new Map<unknown, Stay>()
  #rowCount = 0
  /** The last request's text, if it was one raw prompt. */
  #rawPrompt: string | undefined

  constructor(log: SessionLog, template: Template | undefined) {
    this.#log = log
    this.#template = template
  }

  /** Takes the session's attempts in order. Add only one that has ended, since until then its request may change. */
  add(attempt: Attempt): void {
    const previous = this.attempts.at(-1)
    const appended = previous && appendedParts(previous, attempt)
    if (appended) this.#append(appended)
    else this.#addWhole(this.#partsOf(attempt))
    this.attempts.push(attempt)
  }

  /** The stays that would begin if `attempt` were added. The ledger does not change. */
  newIn(attempt: Attempt): Stay[] {
    return this.#staysOf(this.#partsOf(attempt)).filter(({ from }) => from === this.attempts.length)
  }

  #partsOf(attempt: Attempt): Part[] {
    return rebuildRequest(this.#log, attempt, this.#template).parts
  }

  #begin(part: Part, row: number, offset = 0): Stay {
    return { part, from: this.attempts.length, to: Infinity, row, offset }
  }

  #append(parts: Part[]): void {
    for (const part of parts) {
      const stay = this.#begin(part, this.#rowCount)
      this.stays.push(stay)
      this.#open.set(partIdentity(part), stay)
      this.#rowCount += part.passages.length
    }
    this.estimates.push(this.estimates.at(-1)! + tokensOf(parts))
  }

  /** The stays, old and new, that make up a request with these parts. */
  #staysOf(parts: Part[]): Stay[] {
    const [before, now] = [this.#rawPrompt, rawPromptOf(parts)]
    if (before !== undefined && now?.startsWith(before)) {
      // The copy lets go of the whole prompt, which a slice would keep in memory for every attempt.
      const text = structuredClone(now.slice(before.length))
      const label = { role: 'prompt', tokens: estimateTokens(text) }
      const added: Part = { section: 'prompt', label, passages: [{ type: 'text', text }] }
      return [...this.#open.values(), ...(text ? [this.#begin(added, 0, before.length)] : [])]
    }
    let row = 0
    return parts.map((part) => {
      const stay = this.#open.get(partIdentity(part)) ?? this.#begin(part, row)
      row += part.passages.length
      return stay
    })
  }

  #addWhole(parts: Part[]): void {
    const position = this.attempts.length
    const stays = this.#staysOf(parts)
    for (const stay of this.#open.values()) stay.to = position
    this.#open = new Map()
    for (const stay of stays) {
      if (stay.from === position) this.stays.push(stay)
      stay.to = Infinity
      const identity = partIdentity(stay.part)
      this.#open.set(this.#open.has(identity) ? stay : identity, stay)
    }
    this.#rowCount = parts.reduce((sum, { passages }) => sum + passages.length, 0)
    this.#rawPrompt = rawPromptOf(parts)
    this.estimates.push(tokensOf(stays.map(({ part }) => part)))
  }
}
