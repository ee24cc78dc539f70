import type { JSX } from '@solidjs/web'
import { createEffect, onSettled, Show } from 'solid-js'
import { isInRange, type Range, RANGES } from '../../../src/core/request/playground/settings.ts'
import { aria } from '../../ui/controls.tsx'
import { t } from './strings.ts'
import type { NumberFieldName, Workbench } from './workbench/workbench.ts'

type Name = keyof typeof RANGES

export const SETTINGS_FIELDS = (Object.keys(RANGES) as Name[]).map((name): NumberFieldName => `settings.${name}`)

const partsOf = (field: NumberFieldName) => field.split('.') as [group: 'settings' | 'logprob', name: Name]

/** Without candidates the Logprob tab would have nothing to show. */
const rangeOf = (field: NumberFieldName): Range =>
  field === 'logprob.candidates' ? { ...RANGES.candidates, min: 1 } : RANGES[partsOf(field)[1]]

export function describeField(field: NumberFieldName): { label: string; rule: string } {
  const range = rangeOf(field)
  return { label: t(partsOf(field)[1]), rule: t(range.step < 1 ? 'numberRule' : 'wholeNumberRule', range) }
}

/** Passes on valid numbers only. Any other entry stays in the field, and among the workbench's `wrongEntries`. */
export function NumberField(props: { workbench: Workbench; field: NumberFieldName }): JSX.Element {
  const { workbench, field } = props
  const [group, name] = partsOf(field)
  const range = rangeOf(field)
  const value = () => (workbench[group]() as Record<Name, number>)[name]
  const wrongEntry = () => workbench.wrongEntries()[field]
  let valueAtFocus = value()
  let input!: HTMLInputElement

  function onInput(): void {
    const typed = input.valueAsNumber
    const isValid = isInRange(typed, range)
    // An invalid entry restores the earlier value. On the way to an invalid 8192 the field held 819, which nobody meant.
    const next = isValid ? typed : valueAtFocus
    workbench.setWrongEntry(field, isValid ? undefined : input.value)
    if (next !== value()) workbench.configure({ [group]: { [name]: next } })
  }

  onSettled(() => {
    if (wrongEntry() !== undefined) input.value = wrongEntry()!
  })
  createEffect(
    () => (wrongEntry() === undefined ? value() : undefined),
    (wanted) => {
      // Writing an equal number back would turn a half-typed "0.0" into "0".
      if (wanted !== undefined && input.valueAsNumber !== wanted) input.valueAsNumber = wanted
    },
  )

  return (
    <label class="pl-field" title={t(`${name}Hint`)}>
      <span>{t(name)}</span>
      <input
        ref={input}
        class="pl-input"
        type="number"
        name={field}
        min={range.min}
        max={range.max}
        step={range.step < 1 ? 'any' : 1}
        aria-invalid={aria(wrongEntry() !== undefined)}
        onFocus={() => (valueAtFocus = value())}
        onInput={onInput}
      />
      <Show when={wrongEntry() !== undefined}>
        <small role="alert">{describeField(field).rule}</small>
      </Show>
    </label>
  )
}
