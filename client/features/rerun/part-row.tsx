import type { JSX } from '@solidjs/web'
import { createEffect, For, Show, untrack } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { type AttemptPlace, type PartRow, rerunTextsRoute } from '../../../src/features/rerun/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { aria, Button, Icon, Notice } from '../../ui/controls.tsx'
import { RIGHT } from '../../ui/icons.ts'
import { PartName, partTitle } from './part-name.tsx'
import { t } from './strings.ts'
import { asShown } from './typed-edit.ts'
import type { VariantEditor } from './variants.ts'

interface PartProps {
  place: AttemptPlace
  row: PartRow
  editor: VariantEditor
}

function captionOf({ type, name = '' }: { type: string; name?: string }): string {
  if (type === 'tool-call') return t('arguments', { tool: name })
  return type === 'reasoning' ? t('reasoning') : t(type === 'schema' ? 'description' : 'text')
}

function PartTexts(props: PartProps): JSX.Element {
  const { part } = untrack(() => props.row)
  const texts = createLatest((signal) => call(rerunTextsRoute, { ...props.place, part }, signal))
  let element!: HTMLDivElement
  // A row that the user has just opened has the focus. One that only scrolled back into the list must not move it.
  createEffect(texts.value, () => {
    const row = element.parentElement
    if (row?.contains(document.activeElement)) requestAnimationFrame(() => row.scrollIntoView({ block: 'nearest' }))
  })
  return (
    <div ref={element} class="pl-rerun-texts">
      <Show when={texts.error()}>
        <Notice tone="error" action={<Button onClick={texts.reload}>{t('retry')}</Button>}>
          {errorMessage(texts.error())}
        </Notice>
      </Show>
      <For each={texts.value()} fallback={<span class="pl-muted">{t(texts.value() ? 'noText' : 'loading')}</span>}>
        {(recorded) => (
          <label>
            <span class="pl-muted">{captionOf(recorded)}</span>
            <textarea
              class="pl-input"
              spellcheck="false"
              value={asShown(props.editor.textOf(recorded))}
              onInput={(event) => props.editor.type(recorded, event.currentTarget.value)}
            />
          </label>
        )}
      </For>
      <Button variant="outline" aria-disabled={!props.editor.isEdited(part)} onClick={() => props.editor.revert(part)}>
        {t('revert')}
      </Button>
    </div>
  )
}

/** `isGone` is also true of a part that went along with a dropped one. */
export function PartRowView(props: PartProps & { isGone: boolean; isOpen: boolean; onToggle(): void }): JSX.Element {
  const isDropped = () => props.editor.isDropped(props.row.part)
  const state = (): 'dropped' | 'edited' | 'goneAlong' | undefined => {
    if (isDropped()) return 'dropped'
    if (props.editor.isEdited(props.row.part)) return 'edited'
    return props.isGone ? 'goneAlong' : undefined
  }
  return (
    <div class="pl-rerun-part" data-state={state()}>
      <div class="pl-rerun-line">
        <button type="button" class="pl-rerun-fold" aria-expanded={aria(props.isOpen)} onClick={() => props.onToggle()}>
          <Icon path={RIGHT} />
          <PartName head={props.row.head} />
          <span class="pl-rerun-excerpt">{props.row.excerpt}</span>
          <Show when={state()}>{(shown) => <span class="pl-chip pl-rerun-state">{t(shown())}</span>}</Show>
        </button>
        <Button
          aria-label={t(isDropped() ? 'keepPart' : 'dropPart', { part: partTitle(props.row.head) })}
          onClick={() => props.editor.toggleDrop(props.row.part)}
        >
          {t(isDropped() ? 'keep' : 'drop')}
        </Button>
      </div>
      <Show when={props.isOpen}>
        <PartTexts place={props.place} row={props.row} editor={props.editor} />
      </Show>
    </div>
  )
}
