// What a user, or a search, may change in a request.
import * as v from 'valibot'

const Place = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const Name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(200))

/** Every place is one of the unedited request, so edits can be combined in any order. Offsets count UTF-16 units. */
export const RequestEdit = v.variant('kind', [
  v.object({ kind: v.literal('drop'), part: Place }),
  v.object({ kind: v.literal('splice'), part: Place, passage: Place, from: Place, to: Place, text: v.string() }),
])
export type RequestEdit = v.InferOutput<typeof RequestEdit>
export type Splice = Extract<RequestEdit, { kind: 'splice' }>

/** A setting that is left out stays as it was recorded. */
export const SettingEdits = v.object({
  provider: v.optional(Name),
  model: v.optional(Name),
  effort: v.optional(Name),
  temperature: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(2))),
})
export type SettingEdits = v.InferOutput<typeof SettingEdits>

/** An edit that cannot be made. Its message is fit to show. */
export class EditError extends Error {}

export const dropPart = (part: number): RequestEdit => ({ kind: 'drop', part })

export function cutRange({ part, passage }: Pick<Splice, 'part' | 'passage'>, from: number, to: number): RequestEdit {
  return { kind: 'splice', part, passage, from, to, text: '' }
}

/** `text` with the splices made. Ranges may overlap: what any of them covers is gone. */
export function splicedText(text: string, splices: readonly Splice[]): string {
  let [result, copied] = ['', 0]
  for (const splice of splices.toSorted((a, b) => a.from - b.from)) {
    result += text.slice(copied, Math.max(copied, splice.from)) + splice.text
    copied = Math.max(copied, splice.to)
  }
  // A range that ends inside a character would leave half of it, which servers refuse.
  return (result + text.slice(copied)).toWellFormed()
}
