import * as v from 'valibot'
import { type CompletionBody, completionBody } from '../../endpoint/body.ts'
import { Settings } from './settings.ts'
import { NodeId, Spans } from './spans.ts'

/** All that a run needs beside its prompt, fixed when the run is started. */
export const RunSpec = v.object({
  settings: Settings,
  /** The rest of the document, when filling in the middle. */
  suffix: v.string(),
  /** The sample that this run goes on from. */
  parent: v.exactOptional(NodeId),
  /** Which samples the text came from. Offsets count through the prompt and on through the suffix. */
  spans: Spans,
})
export type RunSpec = v.InferOutput<typeof RunSpec>

/** The body of each of the run's upstream requests. */
export function playgroundBody(prompt: string, { settings, suffix }: RunSpec): CompletionBody {
  return completionBody({ ...settings, prompt, suffix: suffix || undefined })
}
