import type { DshApi } from './dsh-api.ts'
import type { Endpoint, Recorded } from './endpoint/index.ts'
import { BROKEN_BUILD, GUESSES, NO_QUESTIONS } from './endpoint/varied-voice.ts'
import { PLAYGROUND, postRun } from './post-run.ts'

const OPENING = 'Once upon a time there was a lighthouse'

async function playground(dsh: DshApi, sessionId: string): Promise<void> {
  await postRun(dsh, sessionId, OPENING, { maxTokens: 70, candidates: 8 })
  const { text = '' } = await dsh.turnEnd(sessionId, 1)
  const parent = { run: 1, sample: 0 }
  await postRun(dsh, sessionId, OPENING + text, {
    maxTokens: 50,
    candidates: 8,
    samples: 3,
    parent,
    spans: [[OPENING.length, text.length, 1, 0, 0, 0]],
  })
  await dsh.turnEnd(sessionId, 2)
}

function gemini(dsh: DshApi, endpoint: Endpoint, sessionId: string): Promise<unknown> {
  const thought =
    ' the request**\nThe user wants to hear about the lighthouse, so a few plain sentences will do.\n</think>\n'
  endpoint.script({
    when: ({ kind }) => kind === 'completion',
    text: `${thought}This is a scripted answer from the demo endpoint. The lighthouse stands at the edge of the bay, and its keeper lights the lamp every evening.`,
  })
  return dsh.turn(sessionId, 'Tell me about the lighthouse.')
}

function agent(dsh: DshApi, endpoint: Endpoint, sessionId: string, ending: string): Promise<unknown> {
  const when = ({ toolNames }: Recorded) => toolNames.length > 0
  endpoint.script(
    {
      when,
      reasoning: 'The user asks what the workspace holds. Listing its files will tell me, so I will do that first.',
      toolCalls: [{ name: 'glob', arguments: { pattern: '*' } }],
    },
    {
      when,
      delayMs: 500,
      text: `This is a scripted answer from the demo endpoint. The workspace is empty, so ${ending}`,
    },
  )
  return dsh.turn(sessionId, 'What is in this workspace?')
}

function rerun(dsh: DshApi, endpoint: Endpoint, sessionId: string): Promise<unknown> {
  const when = ({ toolNames }: Recorded) => toolNames.length > 0
  const text = `This is a scripted answer from the demo endpoint. I searched instead of asking you. Would I without “${NO_QUESTIONS}”? Open **Request preview**, choose step 1, press **Rerun**, delete that sentence from your message, and run it.`
  endpoint.script({ when, ...GUESSES[0] }, { when, text })
  return dsh.turn(sessionId, `${BROKEN_BUILD} Fix it. ${NO_QUESTIONS}`)
}

/** One session for each feature to be tried on, all written by the demo endpoint. */
export async function addDemoSessions(dsh: DshApi, endpoint: Endpoint): Promise<void> {
  const sessions: [title: string, mode: string, write: (sessionId: string) => Promise<unknown>][] = [
    [
      'Demo: agent, second try',
      'standard',
      (id) => agent(dsh, endpoint, id, 'a good first step is a test that says what the project should do.'),
    ],
    [
      'Demo: agent',
      'standard',
      (id) => agent(dsh, endpoint, id, 'a good first step is a README. Open the Theater tab to replay this turn.'),
    ],
    ['Demo: Chat Mode', 'chatmode', (id) => dsh.turn(id, 'Tell me about the harbor.')],
    ['Demo: Rerun', 'standard', (id) => rerun(dsh, endpoint, id)],
    ['Demo: Gemini Mode', 'completion-gemini', (id) => gemini(dsh, endpoint, id)],
    ['Demo: Playground', PLAYGROUND, (id) => playground(dsh, id)],
  ]
  for (const [title, mode, write] of sessions) {
    const sessionId = await dsh.createSession(mode)
    // The session is renamed first, because dsh saves the title for its session list when a turn ends.
    await dsh.rpc('session.rename', { sessionId, title })
    await write(sessionId)
  }
}
