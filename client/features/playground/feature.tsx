import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, Show } from 'solid-js'
import { PLAYGROUND_MODE } from '../../../src/core/ids.ts'
import { playgroundViewsRoute } from '../../../src/features/playground/routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { isOn } from '../../api/status.ts'
import { hasChosenTab } from '../../harness/chosen-tab.ts'
import type { Session } from '../../harness/session.ts'
import { addSessionView, addTab, replaceComposer, selectTab } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { Button } from '../../ui/controls.tsx'
import { t } from './strings.ts'
import branchesCss from './branches.css'
import frameCss from './completion.css'
import editorCss from './editor/editor.css'
import logprobCss from './logprob/logprob.css'

const views = viewsLoader<typeof import('./views.ts')>(playgroundViewsRoute)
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

export function mountPlayground(): void {
  // dsh's tabs are the same for every session, so ours are there only while a Playground session is shown.
  const [shownSessions, setShownSessions] = createSignal(0)
  const isShown = createMemo(() => shownSessions() > 0)
  const hasLogprob = createMemo(() => isOn('logprob'))
  createEffect(() => {
    if (!isShown()) return
    addStyles(frameCss + editorCss + branchesCss + logprobCss)
    addTab({ id: 'completion', order: 20, label: () => t('completionTab'), view: CompletionTab })
    createEffect(
      () => hasLogprob() && addTab({ id: 'logprob', order: 21, label: () => t('logprobTab'), view: LogprobTab }),
    )
  })

  function PlaygroundSession(props: { session: Session; wasPicked: boolean }): JSX.Element {
    const { id, blank } = props.session
    setShownSessions((count) => count + 1)
    onCleanup(() => setShownSessions((count) => count - 1))
    createEffect(() => blank() || replaceComposer(id, OpenEditorBar))
    const left = new AbortController()
    onCleanup(() => left.abort())
    createEffect(on(blank, (isBlank) => isBlank || openEditor(() => left.signal.aborted), { defer: true }))
    if (!blank()) requestAnimationFrame(() => openEditor(() => left.signal.aborted || hasChosenTab(id)))
    return (
      <Show when={blank()}>
        <FirstPrompt {...props} />
      </Show>
    )
  }

  addSessionView('aboveComposer', 'playground', ({ session }) => {
    const hadOtherMode = createMemo(
      (had: boolean) => had || (session.mode() ?? PLAYGROUND_MODE) !== PLAYGROUND_MODE,
      false,
    )
    return (
      <Show when={session.mode() === PLAYGROUND_MODE}>
        <PlaygroundSession session={session} wasPicked={hadOtherMode()} />
      </Show>
    )
  })
}
