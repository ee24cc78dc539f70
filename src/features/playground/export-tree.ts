import { textOf } from '../../core/log/index.ts'
import { commonPrefixLength } from '../../core/text.ts'
import { parentOf, type Run } from './runs.ts'

/** Each prompt is given as an edit of its parent's text, so that the file grows with the runs and not with their square. */
export function exportTree(sessionId: string, runs: Run[]): object {
  const byNumber = new Map(runs.map((run) => [run.turn.turn, run]))
  const exported = runs.map((run, index) => {
    const parent = parentOf(run, runs[index - 1])
    const from = parent && byNumber.get(parent.run)
    const inherited = from
      ? textOf(from.message.content) + (from.samples[parent.sample]?.text ?? '') + (from.spec?.suffix ?? '')
      : ''
    const prompt = textOf(run.message.content)
    const keep = commonPrefixLength(inherited, prompt)
    return {
      run: run.turn.turn,
      parent: parent ?? null,
      prompt: { keep, append: prompt.slice(keep) },
      suffix: run.spec?.suffix ?? '',
      host: run.host,
      settings: run.spec?.settings,
      samples: run.samples.map(({ text, facts }) => ({ text, ...facts })),
    }
  })
  return { format: 1, sessionId, runs: exported }
}
