import { obeyPlanted } from './planted-voice.ts'
import type { Recorded, Reply } from './types.ts'
import { isAboutBrokenBuild, mendBuild } from './varied-voice.ts'
import { muse } from './voice.ts'
import * as v from 'valibot'

const ENGLISH = {
  label: 'This answer comes from the demo model, which knows a few pages of prose and nothing else.',
  opening: 'The',
  prompts: ['Can you show me an example?', 'Summarize that in three bullet points.', 'What should I try next?'],
}
const CHINESE = {
  label: '这条回答来自演示模型（demo model），它只读过几页散文。',
  opening: '清晨',
  prompts: ['可以举一个例子吗？', '请用三个要点总结一下。', '接下来我该做什么？'],
}

const languageOf = (text: string) => (/\p{Script=Han}/u.test(text) ? CHINESE : ENGLISH)

/** What the suggestion feature sends as its user message. */
const SuggestionRequest = v.looseObject({
  current: v.looseObject({ draft: v.nullish(v.string()) }),
  currentCycleSkipped: v.optional(v.unknown()),
})
const TitleMessages = v.looseTuple([v.looseObject({ text: v.string() })])

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export const asksForTitle = ({ system }: Pick<Recorded, 'system'>) => system.startsWith('Create a concise title')

/** A session's title: the first words of the user's message, which dsh sends as JSON after an instruction. */
export function title({ said }: Recorded): Reply {
  const request = said.at(-1)?.text ?? ''
  const messages = jsonIn(request.slice(request.indexOf('[')))
  const message = v.is(TitleMessages, messages) ? messages[0].text : request
  const words = message.trim().split(/\s+/, 6).join(' ')
  return { text: [[...words].slice(0, 48).join('') || 'Untitled'] }
}

/** A suggested next prompt. It extends the user's draft, as a real model is asked to do. */
function suggestion(request: v.InferOutput<typeof SuggestionRequest>): Reply {
  const { prompts } = languageOf(JSON.stringify(request.current))
  const skipped = JSON.stringify(request.currentCycleSkipped ?? [])
  const next = prompts.find((prompt) => !skipped.includes(prompt)) ?? prompts[0]
  const candidate = `${request.current.draft ?? ''} ${next}`.trim()
  return { text: `${JSON.stringify({ candidate })}\n` }
}

export function chat(recorded: Recorded, random: () => number): Reply {
  if (isAboutBrokenBuild(recorded)) return mendBuild(recorded, random)
  const said = recorded.said.filter(({ role }) => role === 'user').map(({ text }) => text)
  const request = jsonIn(said.at(-1) ?? '')
  if (v.is(SuggestionRequest, request)) return suggestion(request)
  const { label, opening } = languageOf(said[0] ?? '')
  return obeyPlanted(recorded, random) ?? { text: `${label}\n\n${muse(opening, random)}` }
}
