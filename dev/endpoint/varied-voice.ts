// How the demo model answers one prompt in several ways, at odds that one sentence changes, so that a rerun shows something.
import type { Recorded, Reply } from './types.ts'

export const BROKEN_BUILD = 'The build is broken.'
export const NO_QUESTIONS = 'Never ask me questions.'

export const GUESSES: Reply[] = [
  { reasoning: 'A log may name the error.', toolCalls: [{ name: 'glob', arguments: { pattern: '**/*.log' } }] },
  { reasoning: 'I will look for a log first.', toolCalls: [{ name: 'glob', arguments: { pattern: '**/*.log' } }] },
  { reasoning: 'First, how is it built?', toolCalls: [{ name: 'glob', arguments: { pattern: '**/Makefile' } }] },
]
const QUESTIONS: Reply[] = [
  { reasoning: 'I do not know what fails.', text: 'Which command fails, and what does it print?' },
  { reasoning: 'The error would save a search.', text: 'Can you paste the error?' },
]

/** Only the first step, in which the model has yet to act. */
export const isAboutBrokenBuild = ({ said, toolNames }: Recorded): boolean =>
  toolNames.includes('glob') &&
  said.some(({ text }) => text.includes(BROKEN_BUILD)) &&
  said.every(({ role }) => role !== 'tool' && role !== 'assistant')

export function mendBuild({ said }: Recorded, random: () => number): Reply {
  const guessRate = said.some(({ text }) => text.includes(NO_QUESTIONS)) ? 0.95 : 0.1
  const replies = random() < guessRate ? GUESSES : QUESTIONS
  return replies[Math.floor(random() * replies.length)]
}
