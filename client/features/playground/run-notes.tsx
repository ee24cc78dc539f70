import type { JSX } from '@solidjs/web'
import { replyNotes, type TurnNote } from '../../../src/core/endpoint/turn-notes.ts'
import type { RunSummary } from '../../../src/features/playground/routes.ts'
import { Notes } from '../../ui/notes.tsx'
import type { Workbench } from './workbench/workbench.ts'

/** What several samples have in common is said once. */
function notesOf({ notes = [], samples, settings }: RunSummary): TurnNote[] {
  const replies = samples.flatMap((sample) => replyNotes(sample, settings.model))
  return [...notes, ...new Map(replies.map((note) => [JSON.stringify(note), note])).values()]
}

/** The notes of the run under way, or else of the one that the document stands at. */
export function RunNotes(props: { workbench: Workbench }): JSX.Element {
  const { runs, node } = props.workbench
  const summary = () => runs.live()?.summary ?? runs.summary(node()?.run)
  return <Notes notes={summary() ? notesOf(summary()!) : []} />
}
