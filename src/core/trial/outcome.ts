// What counts as "it did it", and whether an answer did.
import * as v from 'valibot'
import type { AnsweredCall, ModelAnswer } from '../endpoint/answer.ts'
import { PLAYGROUND_ROUTE } from '../ids.ts'
import { parseJson } from '../json.ts'
import type { Attempt } from '../log/index.ts'

export function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source))
  } catch {
    return false
  }
}

const Text = v.pipe(v.string(), v.nonEmpty('must not be empty'), v.maxLength(2000))
/** Both must hold where both are given. */
const tests = {
  contains: v.optional(Text),
  matches: v.optional(v.pipe(Text, v.check(isPattern, 'must be a regular expression'))),
}

export const NamedOutcome = v.variant('kind', [
  /** The answer's first tool call is to this tool. With null, the answer calls none. */
  v.strictObject({ kind: v.literal('first-tool'), tool: v.nullable(Text) }),
  /** Any of the answer's calls is to this tool, with arguments that pass the tests. */
  v.strictObject({ kind: v.literal('tool'), tool: Text, ...tests }),
  /** The answer's text, without its reasoning, passes the tests. */
  v.pipe(
    v.strictObject({ kind: v.literal('text'), ...tests }),
    v.check(({ contains, matches }) => (contains ?? matches) !== undefined, 'needs contains or matches'),
  ),
])
export type NamedOutcome = v.InferOutput<typeof NamedOutcome>

/** What the model said in the log. A Playground run has a block for each sample, and the first stands for it. */
export function recordedAnswer({ blocks, usage, header }: Attempt): ModelAnswer {
  const own = header?.config.provider === PLAYGROUND_ROUTE ? blocks.slice(0, 1) : blocks
  const ofType = (type: string) => own.filter((block) => block.type === type)
  const [reasoning, text] = ['reasoning', 'text'].map((type) => ofType(type).reduce((all, each) => all + each.text, ''))
  const toolCalls = ofType('tool-call').map((block) => ({ name: block.name ?? '', arguments: block.text }))
  return { reasoning, text, toolCalls, usage }
}

/** The same first tool as in `recorded`. */
export const defaultOutcome = (recorded: ModelAnswer): NamedOutcome => ({
  kind: 'first-tool',
  tool: recorded.toolCalls[0]?.name || null,
})

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : []
}

/** The JSON as written, and each string in it, so that a test need not spell JSON's escapes. */
const argumentTexts = (call: AnsweredCall): string[] => [call.arguments, ...stringsIn(parseJson(call.arguments))]

export function meetsOutcome(answer: ModelAnswer, outcome: NamedOutcome): boolean {
  if (outcome.kind === 'first-tool') return (answer.toolCalls[0]?.name ?? null) === outcome.tool
  const { contains = '', matches = '' } = outcome
  const pattern = new RegExp(matches)
  const pass = (texts: string[]) =>
    texts.some((text) => text.includes(contains)) && texts.some((text) => pattern.test(text))
  if (outcome.kind === 'text') return pass([answer.text])
  return answer.toolCalls.some((call) => call.name === outcome.tool && pass(argumentTexts(call)))
}
