import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, onCleanup, Show } from 'solid-js'
import { playgroundEntry as en } from '../../../locale/en.json'
import { playgroundEntry as zh } from '../../../locale/zh.json'
import { PLAYGROUND_MODE } from '../../../src/core/ids.ts'
import { playgroundViewsRoute } from '../../../src/features/playground/routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { isOn } from '../../api/status.ts'
import type { Session } from '../../harness/session.ts'
import { addSessionView, addTab, hasChosenTab, replaceComposer, selectTab } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { Button } from '../../ui/controls.tsx'
import { mountWhile } from '../../ui/mount-while.ts'
import { translator } from '../../ui/translate.ts'
import css from './entry.css'

const t = translator(en, zh)

type Views = typeof import('./views.ts')

const loadViews = viewsLoader<Views>(playgroundViewsRoute)
const [viewStyles, setViewStyles] = createSignal('')

/** The views' styles come in their script. They are added once, and stay in the page while the feature is on. */
async function views(): Promise<Views> {
  const loaded = await loadViews()
  setViewStyles(loaded.playgroundStyles)
  return loaded
}

const CompletionTab = fetchedView(async () => (await views()).CompletionTab)
const LogprobTab = fetchedView(async () => (await views()).LogprobTab)
const FirstPrompt = fetchedView(async () => (await views()).FirstPrompt)

/** dsh draws the tab bar some frames after a session stops being blank. */
function openEditor(isCalledOff = () => false, framesLeft = 120): void {
  if (isCalledOff() || selectTab(t('completionTab')) || framesLeft === 0) return
  requestAnimationFrame(() => openEditor(isCalledOff, framesLeft - 1))
}

/** dsh's composer would trim the text and run `/commands`, so it must not stand in a Playground session. */
function OpenEditorBar(): JSX.Element {
  return (
    <div class="pl-open-editor">
      <span class="pl-muted">{t('openEditorHint')}</span>
      <Button variant="primary" onClick={() => openEditor()}>
        {t('openEditor')}
      </Button>
    </div>
  )
}

function addTabs(): void {
  addTab({ id: 'completion', order: 20, label: () => t('completionTab'), view: CompletionTab })
  mountWhile(
    () => isOn('logprob'),
    () => addTab({ id: 'logprob', order: 21, label: () => t('logprobTab'), view: LogprobTab }),
  )
}

/** Offers the first prompt's card while the session is blank, and brings up the editor once it is not. */
function PlaygroundSession(props: { session: Session; wasPicked: boolean }): JSX.Element {
  const { id, blank } = props.session
  const left = new AbortController()
  onCleanup(() => left.abort())
  mountWhile(
    () => !blank(),
    () => replaceComposer(id, OpenEditorBar),
  )
  createEffect(blank, (isBlank, wasBlank) => {
    if (isBlank) return
    if (wasBlank) openEditor(() => left.signal.aborted)
    else requestAnimationFrame(() => openEditor(() => left.signal.aborted || hasChosenTab(id)))
  })
  return (
    <Show when={blank()}>
      <FirstPrompt session={props.session} wasPicked={props.wasPicked} />
    </Show>
  )
}

export function mountPlayground(): void {
  addStyles(css)
  mountWhile(viewStyles, addStyles)
  // dsh's tabs are the same for every session, so ours are there only while a Playground session is shown.
  const [shownSessions, setShownSessions] = createSignal(0, { ownedWrite: true })
  mountWhile(() => shownSessions() > 0, addTabs)

  function countAsShown(): void {
    setShownSessions((count) => count + 1)
    onCleanup(() => setShownSessions((count) => count - 1))
  }

  addSessionView('aboveComposer', 'playground', (props) => {
    const isPlayground = () => props.session.mode() === PLAYGROUND_MODE
    const hadOtherMode = createMemo<boolean>((had) => had || (props.session.mode() !== undefined && !isPlayground()))
    mountWhile(isPlayground, countAsShown)
    return (
      <Show when={isPlayground()}>
        <PlaygroundSession session={props.session} wasPicked={hadOtherMode()} />
      </Show>
    )
  })
}
