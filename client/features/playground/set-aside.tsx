import type { JSX } from '@solidjs/web'
import { createSignal, For, Show } from 'solid-js'
import { discardRoute, type SetAsideItem } from '../../../src/features/playground/routes.ts'
import { call } from '../../api/transport.ts'
import { Button, IconButton, Notice } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { language } from '../../ui/translate.ts'
import { onePress } from './presses.ts'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

/** Conflicts from before this page was opened are only listed on the shelf. */
const [conflictsSeenUntil, setConflictsSeenUntil] = createSignal(performance.timeOrigin)

function ConflictNotice(props: { workbench: Workbench }): JSX.Element {
  const unseen = () =>
    props.workbench.shelf().find(({ conflict, savedAt }) => conflict && savedAt > conflictsSeenUntil())
  return (
    <Show when={unseen()}>
      {(item) => (
        <Notice
          tone="warn"
          action={
            <IconButton label={t('dismiss')} path={CLOSE} onClick={() => setConflictsSeenUntil(item().savedAt)} />
          }
        >
          {t('conflict')}
        </Notice>
      )}
    </Show>
  )
}

function MoveNotice(props: { workbench: Workbench }): JSX.Element {
  const { actions, attempt, shelf } = props.workbench
  const buttons = () => (
    <>
      <Button variant="outline" onClick={onePress(() => attempt(actions.undoMove))}>
        {t('undoMove')}
      </Button>
      <IconButton label={t('dismiss')} path={CLOSE} onClick={actions.forgetDeparture} />
    </>
  )
  return (
    <Show when={shelf().some(({ id }) => id === actions.departure()?.shelfId)}>
      <Notice tone="info" action={buttons()}>
        {t('movedAside')}
      </Notice>
    </Show>
  )
}

/** Says when a text has gone to the shelf, which may be out of sight. */
export function SetAsideNotices(props: { workbench: Workbench }): JSX.Element {
  return (
    <>
      <ConflictNotice workbench={props.workbench} />
      <MoveNotice workbench={props.workbench} />
    </>
  )
}

function Item(props: { workbench: Workbench; item: SetAsideItem }): JSX.Element {
  const { attempt, actions, sessionId } = props.workbench
  const { id, savedAt, preview } = props.item
  const [isDiscarding, setDiscarding] = createSignal(false)
  return (
    <li>
      <button type="button" title={t('restore')} onClick={onePress(() => attempt(() => actions.restore(id)))}>
        <time>{new Date(savedAt).toLocaleString(language(), { dateStyle: 'short', timeStyle: 'short' })}</time>
        <bdi>{preview}</bdi>
      </button>
      <Button
        aria-label={t(isDiscarding() ? 'confirmDiscard' : 'discard')}
        onBlur={() => setDiscarding(false)}
        onClick={onePress(() =>
          isDiscarding() ? attempt(() => call(discardRoute, { sessionId, id })) : setDiscarding(true),
        )}
      >
        {isDiscarding() ? t('confirmDiscard') : '×'}
      </Button>
    </li>
  )
}

/** Texts that are in no run, kept when the editor moved on. */
export function SetAsideList(props: { workbench: Workbench }): JSX.Element {
  const { shelf } = props.workbench
  return (
    <Show when={shelf().length > 0}>
      <details class="pl-shelf" open>
        <summary>{t('shelf', { count: shelf().length })}</summary>
        <ul>
          <For each={shelf().map(({ id }) => id)}>
            {(id) => <Item workbench={props.workbench} item={shelf().find((item) => item.id === id)!} />}
          </For>
        </ul>
      </details>
    </Show>
  )
}
