// dsh forks a session's log. The document is not in the log, so it is passed on here.
import { errorMessage } from '../../core/error-message.ts'
import { textOf, type Turn } from '../../core/log/index.ts'
import { splice } from '../../core/request/playground/spans.ts'
import { reportFailure, type Scope } from '../../harness/scope.ts'
import { onFork } from '../../harness/session-life.ts'
import type { Stores } from './current-draft.ts'
import type { Document, Draft } from './routes.ts'
import type { RunSpecs } from './run-specs.ts'
import { readRun } from './runs.ts'

/**
 * The document without references to runs after `lastRun`, since the fork will use those numbers for runs of its own.
 */
function upTo(lastRun: number, { text, spans, node }: Document): Document {
  const kept = spans.filter(([, , run]) => run <= lastRun)
  const [, , run, sample = 0] = kept.at(-1) ?? []
  const lastSource = run === undefined ? undefined : { run, sample }
  return { text, spans: kept, node: node && node.run > lastRun ? lastSource : node }
}

/** The document as `turn` left it, with the sample that the parent's document went on from. */
async function draftAt(turn: Turn, parent: Draft, runSpecs: RunSpecs): Promise<Draft | undefined> {
  const run = await readRun(turn, runSpecs.find)
  if (!run?.spec) return undefined
  const { settings, suffix, spans } = run.spec
  const node = { run: turn.turn, sample: parent.spans.find(([, , from]) => from === turn.turn)?.[3] ?? 0 }
  const prompt = textOf(run.message.content)
  const written = run.samples[node.sample]?.text ?? ''
  const text = splice({ text: prompt + suffix, spans }, prompt.length, prompt.length, written, { ...node, offset: 0 })
  return { ...text, node, settings, logprob: parent.logprob }
}

/**
 * Gives each new fork a draft. A fork of the whole session gets the document that was on screen. A fork at an earlier
 * turn gets the document as that turn's run left it.
 */
export function passDraftsToForks({ ctx, sessions }: Scope, { drafts, runSpecs }: Stores): void {
  async function inherited(forkId: string, parentId: string): Promise<Draft | undefined> {
    const { draft } = await drafts.read(parentId)
    const last = draft && (await sessions.read(forkId))?.turns.at(-1)
    if (!draft || !last) return undefined
    const isEarlier = (await sessions.read(parentId))?.turns.some(({ turn, end }) => end && turn > last.turn)
    if (isEarlier && draft.node?.run !== last.turn) return draftAt(last, draft, runSpecs)
    return { ...upTo(last.turn, draft), settings: draft.settings, logprob: draft.logprob }
  }

  onFork(ctx, (forkId, parentId) => {
    drafts
      .seed(forkId, inherited(forkId, parentId))
      .catch((error) => reportFailure('copying the document to a fork', errorMessage(error)))
  })
}
