import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import * as v from 'valibot'
import { defaultOutcome, NamedOutcome } from '../../../src/core/trial/outcome.ts'
import type { RerunSubject } from '../../../src/features/rerun/routes.ts'
import { aria } from '../../ui/controls.tsx'
import { t } from './strings.ts'
import { NameSelect } from './variant-settings.tsx'

/** The form's fields. Those that its kind does not use keep what was typed in them. */
export interface OutcomeFields {
  kind: NamedOutcome['kind']
  tool: string
  test: 'contains' | 'matches'
  text: string
}

export function fieldsOfOutcome(outcome: NamedOutcome, { recorded, toolNames }: RerunSubject): OutcomeFields {
  const { contains, matches } = outcome.kind === 'first-tool' ? {} : outcome
  const tool = outcome.kind === 'tool' ? outcome.tool : (recorded.toolCalls[0]?.name ?? toolNames[0] ?? '')
  return { kind: outcome.kind, tool, test: matches ? 'matches' : 'contains', text: matches ?? contains ?? '' }
}

/** Undefined while the fields name no outcome, as with half a pattern. */
export function outcomeOfFields(
  { kind, tool, test, text }: OutcomeFields,
  subject: RerunSubject,
): NamedOutcome | undefined {
  if (kind === 'first-tool') return defaultOutcome(subject.recorded)
  const result = v.safeParse(NamedOutcome, { kind, ...(kind === 'tool' && { tool }), ...(text && { [test]: text }) })
  return result.success ? result.output : undefined
}

/** A change counts the answers anew at once, and makes no call. */
export function OutcomeForm(props: {
  subject: RerunSubject
  fields: OutcomeFields
  isValid: boolean
  onChange(change: Partial<OutcomeFields>): void
}): JSX.Element {
  const kinds = (): OutcomeFields['kind'][] =>
    props.fields.tool ? ['first-tool', 'tool', 'text'] : ['first-tool', 'text']
  const kindName = (kind: OutcomeFields['kind']) => {
    const tool = props.subject.recorded.toolCalls[0]?.name
    if (kind !== 'first-tool') return t(`outcome.${kind}`)
    return tool ? t('outcome.first', { tool }) : t('outcome.noTool')
  }
  return (
    <div class="pl-rerun-settings pl-rerun-outcome">
      <label>
        {t('outcome')}
        <select
          class="pl-input"
          onChange={(event) => props.onChange({ kind: event.currentTarget.value as OutcomeFields['kind'] })}
        >
          <For each={kinds()}>
            {(kind) => (
              <option value={kind} selected={kind === props.fields.kind}>
                {kindName(kind)}
              </option>
            )}
          </For>
        </select>
      </label>
      <Show when={props.fields.kind === 'tool'}>
        <label>
          {t('tool')}
          <NameSelect
            names={props.subject.toolNames}
            value={props.fields.tool}
            onChange={(tool) => props.onChange({ tool })}
          />
        </label>
      </Show>
      <Show when={props.fields.kind !== 'first-tool'}>
        <div class="pl-rerun-test">
          <select
            class="pl-input"
            aria-label={t('test')}
            onChange={(event) => props.onChange({ test: event.currentTarget.value as OutcomeFields['test'] })}
          >
            <For each={['contains', 'matches'] as const}>
              {(test) => (
                <option value={test} selected={test === props.fields.test}>
                  {t(`${props.fields.kind === 'tool' ? 'tool' : 'text'}.${test}`)}
                </option>
              )}
            </For>
          </select>
          <input
            class="pl-input"
            maxlength={2000}
            spellcheck="false"
            aria-label={t('testText')}
            aria-invalid={aria(!props.isValid)}
            placeholder={props.fields.kind === 'tool' ? t('anything') : undefined}
            value={props.fields.text}
            onInput={(event) => props.onChange({ text: event.currentTarget.value })}
          />
        </div>
      </Show>
    </div>
  )
}
