// The variants that the user is editing. They are kept for the browser tab, so closing the dialog or reloading loses none.
import { type Accessor, createEffect, createMemo, createSignal } from 'solid-js'
import * as v from 'valibot'
import { parseJson } from '../../../src/core/json.ts'
import { dropPart, type RequestEdit, type SettingEdits, splicedText } from '../../../src/core/trial/edit.ts'
import type { EditableText } from '../../../src/core/trial/editable.ts'
import { type AttemptPlace, Variant, VARIANT_NAMES } from '../../../src/features/rerun/routes.ts'
import { changedRange, withTyping } from './typed-edit.ts'

type Changes = Omit<Variant, 'name'>

export interface VariantEditor {
  all: Accessor<Variant[]>
  /** The one that edits apply to. */
  current: Accessor<Variant>
  select(name: Variant['name']): void
  /** Selects a variant with these changes, which is added unless there is one. False if there is no room. */
  open(changes?: Changes): boolean
  /** The last variant is emptied instead. */
  removeCurrent(): void
  isDropped(part: number): boolean
  isEdited(part: number): boolean
  toggleDrop(part: number): void
  revert(part: number): void
  textOf(recorded: EditableText): string
  type(recorded: EditableText, typed: string): void
  set(settings: SettingEdits): void
}

const UNCHANGED: Changes = { edits: [], settings: {} }
const FIRST: Variant = { name: VARIANT_NAMES[0], ...UNCHANGED }
const Kept = v.pipe(v.array(Variant), v.nonEmpty())

const changesText = ({ edits, settings }: Changes): string => JSON.stringify([edits, settings])
export const isChanged = (variant: Changes): boolean => changesText(variant) !== changesText(UNCHANGED)

function readKept(key: string): Variant[] {
  try {
    return v.parse(Kept, parseJson(sessionStorage.getItem(key) ?? ''))
  } catch {
    return [FIRST]
  }
}

function keep(key: string, variants: Variant[]): void {
  try {
    sessionStorage.removeItem(key)
    if (variants.some(isChanged)) sessionStorage.setItem(key, JSON.stringify(variants))
  } catch {
    // Storage that is full or closed costs only the copy for a reload.
  }
}

const isSpliceOf = (place: EditableText) => (edit: RequestEdit) =>
  edit.kind === 'splice' && edit.part === place.part && edit.passage === place.passage

function editedText(recorded: EditableText, edits: RequestEdit[]): string {
  const splices = edits.filter((edit) => edit.kind === 'splice').filter(isSpliceOf(recorded))
  return splices.length > 0 ? splicedText(recorded.text, splices) : recorded.text
}

function withTyped(edits: RequestEdit[], recorded: EditableText, typed: string): RequestEdit[] {
  const others = edits.filter((edit) => !isSpliceOf(recorded)(edit))
  const text = withTyping(editedText(recorded, edits), typed)
  if (text === recorded.text) return others
  const { part, passage } = recorded
  return [...others, { kind: 'splice', part, passage, ...changedRange(recorded.text, text) }]
}

export function createVariantEditor({ sessionId, turn, step, attempt }: AttemptPlace): VariantEditor {
  const key = `dsh-promptlab:rerun:${sessionId}:${turn}:${step}:${attempt}`
  const [all, setAll] = createSignal(readKept(key))
  const [selected, select] = createSignal<Variant['name']>()
  const current = createMemo(() => all().find(({ name }) => name === selected()) ?? all()[0])
  createEffect(all, (variants) => keep(key, variants))

  function change(changed: (variant: Variant) => Partial<Changes>): void {
    const { name } = current()
    setAll((variants) => variants.map((each) => (each.name === name ? { ...each, ...changed(each) } : each)))
  }
  const has = (kind: RequestEdit['kind'], part: number) =>
    current().edits.some((edit) => edit.kind === kind && edit.part === part)
  const remove = (kind: RequestEdit['kind'], part: number) =>
    change(({ edits }) => ({ edits: edits.filter((edit) => edit.kind !== kind || edit.part !== part) }))

  function open(changes = UNCHANGED): boolean {
    const usable =
      all().find((each) => changesText(each) === changesText(changes)) ?? all().find((each) => !isChanged(each))
    const name = usable?.name ?? VARIANT_NAMES.find((free) => all().every((each) => each.name !== free))
    if (!name) return false
    const others = all().filter((each) => each !== usable)
    const { edits, settings } = changes
    setAll([...others, { name, edits, settings }].toSorted((a, b) => a.name.localeCompare(b.name)))
    select(name)
    return true
  }

  return {
    all,
    current,
    select,
    open,
    removeCurrent: () => void setAll(all().length > 1 ? all().filter((each) => each !== current()) : [FIRST]),
    isDropped: (part) => has('drop', part),
    isEdited: (part) => has('splice', part),
    toggleDrop: (part) =>
      has('drop', part) ? remove('drop', part) : change(({ edits }) => ({ edits: [...edits, dropPart(part)] })),
    revert: (part) => remove('splice', part),
    textOf: (recorded) => editedText(recorded, current().edits),
    type: (recorded, typed) => change(({ edits }) => ({ edits: withTyped(edits, recorded, typed) })),
    set: (settings) => change((variant) => ({ settings: { ...variant.settings, ...settings } })),
  }
}
