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

/** A conflict from before this time gets no notice. Its text is still listed under Set aside. */
const [conflictsSeenUntil, setConflictsSeenUntil] = createSignal(performance.timeOrigin)

function ConflictNotice(props: { workbench: Workbench }): JSX.Element {
  const unseen = () =>
    props.workbench.setAside().find(({ conflict, savedAt }) => conflict && savedAt > conflictsSeenUntil())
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
  const { actions, attempt, setAside } = props.workbench
  const buttons = () => (
    <>
      <Button variant="outline" onClick={onePress(() => attempt(actions.undoMove))}>
        {t('undoMove')}
      </Button>
      <IconButton label={t('dismiss')} path={CLOSE} onClick={actions.forgetDeparture} />
    </>
  )
  return (
    <Show when={setAside().some(({ id }) => id === actions.departure()?.setAsideId)}>
      <Notice tone="info" action={buttons()}>
        {t('movedAside')}
      </Notice>
    </Show>
  )
}

/** Says when a text has been set aside, since the list may be out of sight. */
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
  const [isDiscarding, setDiscarding] = createSignal(false)
  return (
    <li>
      <button
        type="button"
        title={t('restore')}
        onClick={onePress(() => attempt(() => actions.restore(props.item.id)))}
      >
        <time>
          {new Date(props.item.savedAt).toLocaleString(language(), { dateStyle: 'short', timeStyle: 'short' })}
        </time>
        <bdi>{props.item.preview}</bdi>
      </button>
      <Button
        aria-label={t(isDiscarding() ? 'confirmDiscard' : 'discard')}
        onBlur={() => setDiscarding(false)}
        onClick={onePress(() =>
          isDiscarding() ? attempt(() => call(discardRoute, { sessionId, id: props.item.id })) : setDiscarding(true),
        )}
      >
        {isDiscarding() ? t('confirmDiscard') : '×'}
      </Button>
    </li>
  )
}

/** Texts that are in no run, kept when the editor moved on. */
export function SetAsideList(props: { workbench: Workbench }): JSX.Element {
  const { setAside } = props.workbench
  return (
    <Show when={setAside().length > 0}>
      <details class="pl-set-aside" open>
        <summary>{t('setAside', { count: setAside().length })}</summary>
        <ul>
          <For each={setAside()} keyed={(item) => item.id}>
            {(item) => <Item workbench={props.workbench} item={item()} />}
          </For>
        </ul>
      </details>
    </Show>
  )
}
