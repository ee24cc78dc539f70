import type { JSX } from '@solidjs/web'
import { createSignal, For, Show } from 'solid-js'
import { type RerunSubject, VARIANT_NAMES, type VariantPlan } from '../../../src/features/rerun/routes.ts'
import { Button } from '../../ui/controls.tsx'
import { EditDiff } from './edit-diff.tsx'
import { PartList } from './part-list.tsx'
import { figure, t, variantName } from './strings.ts'
import { VariantSettings } from './variant-settings.tsx'
import { isChanged, type VariantEditor } from './variants.ts'

function VariantBar(props: { editor: VariantEditor }): JSX.Element {
  const all = () => props.editor.all()
  return (
    <div class="pl-rerun-bar" role="group" aria-label={t('variants')}>
      <For each={all().map(({ name }) => name)}>
        {(name) => (
          <Button aria-pressed={name === props.editor.current().name} onClick={() => props.editor.select(name)}>
            {variantName({ name })}
          </Button>
        )}
      </For>
      <Button
        aria-disabled={all().length === VARIANT_NAMES.length || !all().every(isChanged)}
        onClick={() => props.editor.open()}
      >
        {t('addVariant')}
      </Button>
      <span class="pl-spacer" />
      <Button
        aria-disabled={all().length === 1 && !isChanged(all()[0])}
        onClick={({ detail }) => detail < 2 && props.editor.removeCurrent()}
      >
        {t('discard')}
      </Button>
    </div>
  )
}

/** The left half of the dialog: the request as one variant has it, and how that differs from the recorded one. */
export function RequestEditor(props: {
  subject: RerunSubject
  editor: VariantEditor
  plan: VariantPlan | undefined
}): JSX.Element {
  const [search, setSearch] = createSignal('')
  const shownPlan = () => (isChanged(props.editor.current()) && !props.plan?.problem ? props.plan : undefined)
  return (
    <section class="pl-rerun-editor" aria-label={t('request')}>
      <VariantBar editor={props.editor} />
      <VariantSettings subject={props.subject} editor={props.editor} efforts={props.plan?.efforts ?? []} />
      <input
        class="pl-input pl-rerun-search"
        type="search"
        maxlength={200}
        aria-label={t('search')}
        placeholder={t('search')}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <PartList
        place={props.subject.place}
        editor={props.editor}
        goneParts={shownPlan()?.goneParts ?? []}
        search={search()}
      />
      <div class="pl-rerun-changes">
        <Show when={shownPlan()} fallback={<p class="pl-muted">{props.plan?.problem ?? t('unchanged')}</p>}>
          {(plan) => (
            <>
              <p>
                <strong>{t('changes')}</strong>{' '}
                <span class="pl-muted">
                  {t('cached', { shared: figure(plan().sharedTokens), tokens: figure(plan().tokens) })}
                </span>
              </p>
              <Show when={plan().diff.length > 0}>
                <EditDiff rows={plan().diff} />
              </Show>
            </>
          )}
        </Show>
      </div>
    </section>
  )
}
