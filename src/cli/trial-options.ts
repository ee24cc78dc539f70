// The options with which a command names an attempt, an outcome and a cap.
import * as v from 'valibot'
import { readSection } from '../config.ts'
import type { ModelAnswer } from '../core/endpoint/answer.ts'
import { noteText } from '../core/request/export.ts'
import { configuredTemplate } from '../core/request/gemini/template.ts'
import { requestNotes } from '../core/request/notes.ts'
import type { RebuiltRequest } from '../core/request/rebuild.ts'
import { select } from '../core/request/select.ts'
import { type EditableRequest, editableRequest } from '../core/trial/editable.ts'
import { defaultOutcome, NamedOutcome } from '../core/trial/outcome.ts'
import { choiceOption, type Command, type Flags, wholeNumber } from './command.ts'
import { refuseIfServedByGateway } from './gateway-guard.ts'
import { refusingDeepJson } from './nesting.ts'
import { openLog } from './open-log.ts'
import { warn } from './terminal.ts'

export const ATTEMPT_OPTIONS = {
  turn: { type: 'string' },
  step: { type: 'string' },
  attempt: { type: 'string' },
  as: { type: 'string' },
  tool: { type: 'string' },
  contains: { type: 'string' },
  matches: { type: 'string' },
} satisfies Command['options']

export const ATTEMPT_HELP: Command['help'] = [
  ['--turn T, --step S, --attempt A', 'The latest request that fits these (default: the last one sent)'],
  ['--as chat|messages', 'The protocol to send it by (default: the one that the session used)'],
  ['--tool NAME', 'Count answers that call this tool (default: the same first tool as recorded)'],
  ['--contains TEXT, --matches REGEX', "Count answers whose text passes this; with --tool, the call's arguments"],
]

/** These notes say nothing of what is sent now: dsh's own fields are never sent, and the prefix is the recorded one. */
const IDLE_NOTES = new Set(['extensions', 'prefixChanged', 'samples', 'unanswered', 'notSent'])

export interface ChosenAttempt {
  rebuilt: RebuiltRequest
  request: EditableRequest
}

/** The attempt that the flags name. Warns of whatever keeps its request from being the one that was sent. */
export async function openAttempt(logName: string, flags: Flags): Promise<ChosenAttempt> {
  const [turn, step, attempt] = ['turn', 'step', 'attempt'].map((flag) => wholeNumber(flags, flag))
  const layout = choiceOption(flags, 'as', ['chat', 'messages'] as const)
  const log = await openLog(logName)
  return refusingDeepJson([log], () => {
    const rebuilt = select(log, { turn, step, attempt }, configuredTemplate(readSection({}, 'completion'))).rebuilt
    if (layout && rebuilt.completion) throw new Error('A raw completion cannot be sent by another protocol.')
    refuseIfServedByGateway(rebuilt, flags)
    const request = editableRequest(rebuilt, layout)
    const notes = requestNotes(rebuilt, request.kind === 'chat' ? request.layout : 'completion')
    for (const note of notes) if (!IDLE_NOTES.has(note)) warn(noteText(note))
    return { rebuilt, request }
  })
}

export function chooseOutcome({ tool, contains, matches }: Flags, recorded: ModelAnswer): NamedOutcome {
  if ((tool ?? contains ?? matches) === undefined) return defaultOutcome(recorded)
  const named = tool === undefined ? { kind: 'text' } : { kind: 'tool', tool }
  const { success, output, issues } = v.safeParse(NamedOutcome, { ...named, contains, matches })
  if (!success) throw new Error(`--${v.getDotPath(issues[0])} ${issues[0].message}.`)
  return output
}

/** Follows "The answer". */
export function describeOutcome(outcome: NamedOutcome): string {
  if (outcome.kind === 'first-tool') return outcome.tool === null ? 'calls no tool' : `calls ${outcome.tool} first`
  const { contains, matches } = outcome
  const tests = [contains && `containing ${JSON.stringify(contains)}`, matches && `matching /${matches}/`].filter(
    Boolean,
  )
  if (outcome.kind === 'text') return `has text ${tests.join(' and ')}`
  return `calls ${outcome.tool}${tests.length > 0 ? ` with arguments ${tests.join(' and ')}` : ''}`
}
