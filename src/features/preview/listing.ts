// The attempts of a session as the dialog lists them: what each did, what it used, and how it went.
import { type Attempt, isPrompt, type Message, type SessionLog, textOf, toolResultOf } from '../../core/log/index.ts'
import { attemptsOf, billedOf, wasSent } from '../../core/request/attempts.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { brokePrefix } from '../../core/request/prefix.ts'
import { countWhile } from '../../core/timeline/tape.ts'
import { billedTokens } from '../../core/usage/billed.ts'
import { type Deed, describeDeed, firstWords } from '../../core/usage/deed.ts'
import { inSlices } from '../../harness/slices.ts'
import type { AttemptListing, AttemptSummary, ListedAttempt } from './routes.ts'

/** The results of an attempt's tool calls, as they were first logged. */
export function resultsOf({ entries }: SessionLog, attempt: Attempt): Message[] {
  const results: Message[] = []
  if (!attempt.message) return results
  for (let at = countWhile(entries.length, (each) => entries[each].seq < attempt.seq); at < entries.length; at++) {
    const entry = entries[at]
    if (entry.turn !== attempt.turn || entry.step !== attempt.step) break
    if (entry.kind === 'message' && !entry.replacing && toolResultOf(entry.message)) results.push(entry.message)
  }
  return results
}

export function summarizeAttempt(log: SessionLog, each: Attempt, broke: boolean): AttemptSummary {
  const { turn, step, attempt, inherited } = each
  const outcome = wasSent(each) ? each.outcome : 'notSent'
  const results = resultsOf(log, each)
  const toolFailed = results.some((message) => toolResultOf(message)!.isError)
  return { turn, step, attempt, outcome, inherited, broke, billed: billedOf(each), results: results.length, toolFailed }
}

/** For a session that dsh is not running: an attempt without an end is one that a crash cut off. */
export const asStopped = <Summary extends AttemptSummary>(summary: Summary): Summary =>
  summary.outcome === 'streaming' ? { ...summary, outcome: 'interrupted' } : summary

/** Finding a call's main argument parses its JSON, which can be a whole file. So it is done once for each attempt. */
const deeds = new WeakMap<Attempt, Deed>()

function knownDeed(attempt: Attempt): Deed {
  const deed = deeds.get(attempt) ?? describeDeed(attempt)
  if (attempt.endTime > 0 && attempt.message) deeds.set(attempt, deed)
  return deed
}

function promptsOf({ turns }: SessionLog): AttemptListing['prompts'] {
  const prompts: AttemptListing['prompts'] = {}
  for (const { turn, messages } of turns) {
    const prompt = messages.find(({ message }) => isPrompt(message))
    if (prompt) prompts[turn] = firstWords(textOf(prompt.message.content))
  }
  return prompts
}

/**
 * Telling whether an attempt broke the cached prefix can need its request rebuilt, so the work is done in slices that
 * keep dsh responsive. `isRunning` says whether dsh is running the session.
 */
export async function listAttempts(
  log: SessionLog,
  template: Template | undefined,
  isRunning: () => boolean,
): Promise<AttemptListing> {
  const listed: ListedAttempt[] = []
  let previous: Attempt | undefined
  const attempts = attemptsOf(log)
  await inSlices(0, attempts.length, (position) => {
    const attempt = attempts[position]
    const broke = previous !== undefined && brokePrefix(log, previous, attempt, template)
    listed.push({
      ...summarizeAttempt(log, attempt, broke),
      ...knownDeed(attempt),
      tokens: billedTokens(attempt.usage),
    })
    if (wasSent(attempt)) previous = attempt
  })
  const state = isRunning()
    ? { attempts: listed, isRunning: true }
    : { attempts: listed.map(asStopped), isRunning: false }
  return { ...state, prompts: promptsOf(log) }
}
