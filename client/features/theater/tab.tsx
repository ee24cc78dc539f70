import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, Match, onCleanup, Show, Switch } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { SIDES } from '../../../src/core/timeline/cause.ts'
import { tapeRoute } from '../../../src/features/theater/routes.ts'
import { follow } from '../../api/transport.ts'
import type { Session } from '../../harness/session.ts'
import { addStyles } from '../../ui/add-styles.ts'
import { Button, IconButton, Notice, Placeholder } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { attemptActionsIn } from '../../ui/registry.ts'
import { ComparisonView } from './comparison.tsx'
import type { Deck } from './deck.ts'
import { ExportDialog } from './export-dialog.tsx'
import { setWantedAttempt, wantedAttempt } from './open.ts'
import { Picker } from './picker.tsx'
import type { AttemptLink } from './row.tsx'
import { sessionStateOf, type TheaterSessionState } from './session-state.ts'
import { showAttempt } from './show-attempt.ts'
import { loadFile, loadSession } from './sources.ts'
import { t } from './strings.ts'
import { theaterCss } from './styles/index.ts'
import { Theater } from './theater.tsx'
import tabCss from './tab.css'

/** A deck that was read from a file has no session in dsh, and so nothing that another feature could open. */
function linksOf(deck: Deck): AttemptLink[] {
  const { sessionId } = deck
  if (!sessionId) return []
  return attemptActionsIn(sessionId, 'theater').map((action) => ({
    ...action,
    open({ turn, step, attempt }) {
      deck.control((player) => player.pause())
      action.open({ sessionId, turn, step, attempt })
    },
  }))
}

function OtherNotices(props: { state: TheaterSessionState }): JSX.Element {
  const { loading, failure, closeOther } = props.state
  return (
    <>
      <Show when={loading()}>
        {(load) => (
          <Notice tone="info" action={<Button onClick={closeOther}>{t('cancel')}</Button>}>
            {t('reading', { name: load().name })} <progress aria-label={load().name} value={load().share} />
          </Notice>
        )}
      </Show>
      <Show when={failure()}>
        <Notice tone="error" action={<IconButton label={t('close')} path={CLOSE} onClick={closeOther} />}>
          {failure()}
        </Notice>
      </Show>
    </>
  )
}

/** Takes a dropped file before dsh can, which would attach it to the next prompt. */
function DropZone(props: { onFile(file: File): void; children: JSX.Element }): JSX.Element {
  const [depth, setDepth] = createSignal(0)
  const forFiles = (action: (files: FileList) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    event.stopPropagation()
    action(event.dataTransfer.files)
  }
  return (
    <div
      class="pl-th-drop"
      data-hint={depth() > 0 ? t('drop') : undefined}
      onDragEnter={forFiles(() => setDepth((count) => count + 1))}
      onDragLeave={forFiles(() => setDepth((count) => Math.max(0, count - 1)))}
      onDragOver={forFiles(() => {})}
      onDrop={forFiles(([file]) => {
        setDepth(0)
        if (file) props.onFile(file)
      })}
    >
      {props.children}
    </div>
  )
}

export function TheaterTab(props: { session: Session }): JSX.Element {
  addStyles(theaterCss + tabCss)
  const { session } = props
  const state = sessionStateOf(session.id, session.title())
  const { own, other, isAlone } = state
  const [feedError, setFeedError] = createSignal<unknown>()
  const [dialog, setDialog] = createSignal<'picker' | 'export'>()
  createEffect(session.title, (title) => void state.setName(title))
  follow(tapeRoute, { cursor: own.cursor, onLine: own.onLine, onError: setFeedError })

  const ownDeck = createMemo(() => (own.deck()?.tape().beats.length ? own.deck() : undefined))
  const decks = createMemo(() => [isAlone() ? undefined : ownDeck(), other()].filter((deck) => deck !== undefined))
  // The tape is read so that this runs again as it arrives, until it has the attempt.
  createEffect(
    () => {
      const wanted = wantedAttempt()
      const deck = wanted && [ownDeck(), other()].find((each) => each?.sessionId === wanted.sessionId)
      return deck?.tape() && { deck, wanted: wanted! }
    },
    (found) => {
      if (!found || !showAttempt(found.deck, found.wanted)) return
      if (found.deck !== other()) state.setIsAlone(false)
      setWantedAttempt(undefined)
    },
  )
  onCleanup(() => setWantedAttempt(undefined))
  const openFile = (file: File) => state.openOther(file.name, (loading) => loadFile(file, loading))
  const retrying = () => t('retrying', { reason: errorMessage(feedError()) })

  const actions = () => (
    <>
      <Show when={other()} fallback={<Button onClick={() => setDialog('picker')}>{t('compare')}</Button>}>
        <Button aria-pressed={isAlone()} onClick={() => state.setIsAlone(!isAlone())}>
          {t('alone')}
        </Button>
        <Button onClick={state.closeOther}>{t('closeComparison')}</Button>
      </Show>
      <Button onClick={() => setDialog('export')}>{t('export')}</Button>
    </>
  )

  return (
    <DropZone onFile={openFile}>
      <Switch
        fallback={
          <Placeholder title={t('loading')}>
            <progress aria-label={t('loading')} value={own.progress()} />
          </Placeholder>
        }
      >
        <Match when={decks().length > 0}>
          <Theater
            decks={decks()}
            side={(deck) => other() && SIDES[deck === other() ? 1 : 0]}
            actions={actions()}
            links={linksOf}
          >
            <Show when={feedError()}>
              <Notice tone="warn">{retrying()}</Notice>
            </Show>
            <OtherNotices state={state} />
            <Show keyed when={decks().length === 2 && decks()}>
              {([a, b]) => <ComparisonView decks={[a, b]} />}
            </Show>
            <Show when={dialog() === 'export'}>
              <ExportDialog tape={decks()[0].tape()} onClose={() => setDialog(undefined)} />
            </Show>
            <Show when={dialog() === 'picker'}>
              <Picker
                exceptId={session.id}
                onSession={(id, name) => state.openOther(name, (loading) => loadSession(id, name, loading))}
                onFile={openFile}
                onClose={() => setDialog(undefined)}
              />
            </Show>
          </Theater>
        </Match>
        <Match when={feedError()}>
          <Placeholder title={t('loadFailed')}>{retrying()}</Placeholder>
        </Match>
        <Match when={own.deck()}>
          <OtherNotices state={state} />
          <Placeholder title={t('empty')}>{t('emptyHint')}</Placeholder>
        </Match>
      </Switch>
    </DropZone>
  )
}
