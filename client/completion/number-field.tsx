import { createEffect, createSignal, type JSX, Show, untrack } from 'solid-js'
import { isInRange, type Range } from '../../src/completion/playground/settings.ts'
import { t } from './strings.ts'

/** Passes on valid numbers only. Any other stays in the field, which then makes its form invalid. */
export function NumberField(props: {
  label: string
  hint: string
  range: Range
  value: number
  onChange(value: number): void
}): JSX.Element {
  const [isInvalid, setInvalid] = createSignal(false)
  const rule = () => t(props.range.step < 1 ? 'numberRule' : 'wholeNumberRule', props.range)
  let input!: HTMLInputElement

  function check(): boolean {
    const isValid = isInRange(input.valueAsNumber, props.range)
    input.setCustomValidity(isValid ? '' : rule())
    setInvalid(!isValid)
    return isValid
  }

  // Writing an equal number back would turn a half-typed "0.0" into "0".
  createEffect(() => {
    if (input.valueAsNumber !== props.value) input.valueAsNumber = props.value
    untrack(check)
  })

  return (
    <label class="pl-field" title={props.hint}>
      <span>{props.label}</span>
      <input
        ref={input}
        class="pl-input"
        type="number"
        min={props.range.min}
        max={props.range.max}
        step={props.range.step < 1 ? 'any' : 1}
        aria-invalid={isInvalid()}
        onInput={() => check() && props.onChange(input.valueAsNumber)}
      />
      <Show when={isInvalid()}>
        <small role="alert">{rule()}</small>
      </Show>
    </label>
  )
}
