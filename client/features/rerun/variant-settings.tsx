import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, For, Show, untrack } from 'solid-js'
import type { SettingEdits } from '../../../src/core/trial/edit.ts'
import type { RerunSubject } from '../../../src/features/rerun/routes.ts'
import { t } from './strings.ts'
import type { VariantEditor } from './variants.ts'

/** A select of names, which also shows a chosen name that is not among them. */
export function NameSelect(props: { names: string[]; value: string; onChange(name: string): void }): JSX.Element {
  return (
    <select class="pl-input" onChange={(event) => props.onChange(event.currentTarget.value)}>
      <For each={props.names.includes(props.value) ? props.names : [props.value, ...props.names]}>
        {(name) => (
          <option value={name} selected={name === props.value}>
            {name}
          </option>
        )}
      </For>
    </select>
  )
}

/** The model and its sampling. An empty field means "as recorded", and shows the recorded value faintly. */
export function VariantSettings(props: {
  subject: RerunSubject
  editor: VariantEditor
  efforts: string[]
}): JSX.Element {
  const { subject, editor } = untrack(() => ({ ...props }))
  const chosen = () => editor.current().settings
  const valueOf = (name: 'provider' | 'effort') => chosen()[name] ?? subject.settings[name] ?? ''
  const modelsOf = (provider: string) => subject.providers.find(({ id }) => id === provider)?.models ?? []
  const unlessRecorded = <Name extends keyof SettingEdits>(name: Name, value: SettingEdits[Name]) =>
    value === subject.settings[name] || value === '' ? undefined : value

  // The fields are written only when another variant is shown or this one is emptied, and never while they are typed in.
  const fields: Partial<Record<'model' | 'temperature', HTMLInputElement>> = {}
  const name = createMemo(() => editor.current().name)
  createEffect(
    () => [name(), chosen()] as const,
    ([, settings]) => {
      for (const [key, field] of Object.entries(fields)) {
        if (field !== document.activeElement) field.value = String(settings[key as keyof typeof fields] ?? '')
      }
    },
  )

  function setProvider(id: string): void {
    const provider = unlessRecorded('provider', id)
    editor.set({ provider, model: provider && modelsOf(provider).at(0), effort: undefined })
  }
  function setTemperature({ value, validity }: HTMLInputElement): void {
    editor.set({ temperature: value && validity.valid ? unlessRecorded('temperature', Number(value)) : undefined })
  }

  return (
    <div class="pl-rerun-settings">
      <Show when={subject.providers.some(({ id }) => id !== subject.settings.provider)}>
        <label>
          {t('provider')}
          <NameSelect
            names={subject.providers.map(({ id }) => id)}
            value={valueOf('provider')}
            onChange={setProvider}
          />
        </label>
      </Show>
      <label>
        {t('model')}
        <input
          ref={(field) => (fields.model = field)}
          class="pl-input"
          list="pl-rerun-models"
          maxlength={200}
          placeholder={subject.settings.model}
          onInput={(event) => editor.set({ model: unlessRecorded('model', event.currentTarget.value.trim()) })}
        />
        <datalist id="pl-rerun-models">
          <For each={modelsOf(valueOf('provider'))}>{(model) => <option value={model} />}</For>
        </datalist>
      </label>
      <Show when={props.efforts.length > 0 || chosen().effort}>
        <label class="pl-rerun-short">
          {t('effort')}
          <NameSelect
            names={props.efforts}
            value={valueOf('effort')}
            onChange={(effort) => editor.set({ effort: unlessRecorded('effort', effort) })}
          />
        </label>
      </Show>
      <label class="pl-rerun-short">
        {t('temperature')}
        <input
          ref={(field) => (fields.temperature = field)}
          class="pl-input"
          type="number"
          min="0"
          max="2"
          step="any"
          title={t('temperatureRule')}
          placeholder={String(subject.settings.temperature ?? t('notSet'))}
          onInput={(event) => setTemperature(event.currentTarget)}
        />
      </label>
    </div>
  )
}
