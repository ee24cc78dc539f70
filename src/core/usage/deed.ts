// What an attempt did, in a few words.
import { asRecord, parseJson } from '../json.ts'
import type { Attempt } from '../log/index.ts'
import { head } from '../text.ts'

export interface Deed {
  /** The tool of each call, in order. */
  tools: string[]
  /** The first call's main argument. Without a call, the first words of the answer, or else why it failed. */
  text: string
}

const LENGTH = 100
/** The arguments of dsh's own tools that say most about a call. For any other tool, its first text argument counts. */
const MAIN_ARGUMENTS = ['command', 'pattern', 'query', 'file_path', 'path', 'url', 'name', 'description']

/** The start of a text, on one line. */
export const firstWords = (text: string): string =>
  head(head(text.trimStart(), 4 * LENGTH).replace(/\s+/g, ' '), LENGTH).trimEnd()

function mainArgument(json: string): string {
  const parsed = parseJson(json)
  if (parsed === undefined) return json
  const values = asRecord(parsed)
  const candidates = [...MAIN_ARGUMENTS.map((name) => values[name]), ...Object.values(values).flat()]
  const text = candidates.find((value) => typeof value === 'string' && value !== '')
  return (text as string | undefined) ?? (Object.keys(values).length > 0 ? json : '')
}

export function describeDeed({ blocks, finish }: Attempt): Deed {
  const calls = blocks.filter(({ type }) => type === 'tool-call')
  const said = (wanted: string) => blocks.find(({ type, text }) => type === wanted && /\S/.test(text))?.text
  const text = calls[0] ? mainArgument(calls[0].text) : (said('text') ?? finish?.failure?.message ?? said('reasoning'))
  return { tools: calls.map(({ name }) => name ?? ''), text: firstWords(String(text ?? '')) }
}
