import type { Message } from '../../core/log/index.ts'
import { isPrompt } from '../../core/log/messages.ts'
import type { Skills, SkillSummary } from '../../harness/skills.ts'
import { contextMessage, isOwnMessage } from '../../harness/steps.ts'
import { namesInvokedIn } from './invocations.ts'

/** The same limit as in dsh's own catalog. */
const MAX_DESCRIPTION = 500

const NO_SKILLS = 'The skills listed earlier are no longer available.'
const CATALOG_INTRODUCTION = `The user has these skills installed; this list replaces any earlier one. \
You cannot load a skill yourself. If one would help, suggest that the user put /<name> in a message, \
which adds its instructions to the conversation.`

const textsOf = ({ content }: Message): string[] => content.flatMap(({ text }) => text ?? [])

function catalogLine({ name, description }: SkillSummary): string {
  const line = description.replace(/\s+/g, ' ').trim()
  const short = line.length > MAX_DESCRIPTION ? `${line.slice(0, MAX_DESCRIPTION - 1).toWellFormed()}…` : line
  return `- /${name}: ${short}`
}

/** A catalog message, if what the model can still see in `history` does not describe today's skills. */
async function catalogUpdate(skills: Skills, history: Message[]): Promise<Message[]> {
  const shown = history.findLast(isOwnMessage)
  const snapshot = await skills.snapshot()
  // A provider of skills failed, so the list is incomplete. The model keeps the catalog that it has.
  if (shown && !snapshot.complete) return []
  // A skill is listed if the user can invoke it, as the model cannot, and if `disable-model-invocation` does not hide
  // it.
  const listed = snapshot.skills.filter(({ invocation }) => invocation.userInvocable && invocation.modelInvocable)
  const text = listed.length > 0 ? [CATALOG_INTRODUCTION, ...listed.map(catalogLine)].join('\n') : NO_SKILLS
  // The source is ours, and not `skill-catalog`. dsh's skill tool would treat that as its own list, and answer that
  // there are no skills.
  return text === (shown ? textsOf(shown)[0] : NO_SKILLS) ? [] : [contextMessage(text, skills.catalogSource)]
}

async function instructionsOf(skills: Skills, name: string): Promise<Message[]> {
  const skill = await skills.get(name)
  if (!skill?.invocation.userInvocable) return []
  const source = { kind: 'skill-invocation', name, form: 'instructions' }
  const text = `<skill_content name="${name}">\n<skill_instructions>\n${skill.content}\n</skill_instructions>\n</skill_content>`
  return [contextMessage(text, source)]
}

function invokedNames(messages: Message[]): Set<string> {
  const texts = messages.filter(isPrompt).flatMap(textsOf)
  return new Set(texts.flatMap(namesInvokedIn))
}

/**
 * A step's messages with the catalog before them, where one is due, and the body of each `/name` after them.
 * A look-up that fails goes to `onError` and adds nothing, so the chat goes on.
 */
export async function withSkills(
  entering: Message[],
  history: Message[],
  skills: Skills,
  onError: (what: string, error: unknown) => void,
): Promise<Message[]> {
  const orNothing = (what: string, lookUp: Promise<Message[]>) =>
    lookUp.catch((error: unknown) => {
      onError(what, error)
      return []
    })

  const messages = [...(await orNothing('listing skills', catalogUpdate(skills, history))), ...entering]
  for (const name of invokedNames(entering)) {
    messages.push(...(await orNothing(`loading the skill /${name}`, instructionsOf(skills, name))))
  }
  return messages
}
