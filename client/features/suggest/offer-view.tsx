import type { JSX } from '@solidjs/web'
import { type Accessor, createEffect, createMemo, createSignal, onCleanup, Show } from 'solid-js'
import { holdsOnlyText, watchPlanMode } from '../../harness/composer-state.ts'
import { type ComposerEditor, coverEditor, findEditor, watchComposition } from '../../harness/composer.ts'
import type { Session } from '../../harness/session.ts'
import { Button, Notice } from '../../ui/controls.tsx'
import { mountWhile } from '../../ui/mount-while.ts'
import { onEscape, onGhostKey, onShortcut } from './keys.ts'
import type { SuggestSessionState } from './session-state.ts'
import { settings } from './settings.ts'
import { t } from './strings.ts'
import { watchSubmissions } from './watch-submissions.ts'
import { watchTurns } from './watch-turns.ts'

interface Props {
  session: Session
  state: SuggestSessionState
}

/** False in a background tab, and while something else has the composer's place. */
function watchIsInSight(element: Element): Accessor<boolean> {
  const [isPageVisible, setIsPageVisible] = createSignal(!document.hidden)
  const [isDisplayed, setIsDisplayed] = createSignal(false)
  const onVisibilityChange = () => setIsPageVisible(!document.hidden)
  const observer = new ResizeObserver(([{ contentRect }]) => setIsDisplayed(contentRect.width > 0))
  document.addEventListener('visibilitychange', onVisibilityChange)
  observer.observe(element)
  onCleanup(() => {
    document.removeEventListener('visibilitychange', onVisibilityChange)
    observer.disconnect()
  })
  return () => isPageVisible() && isDisplayed()
}

/** Draws `rest` in the editor and takes its keys, for as long as the current owner lives. */
function showGhost({ session, state }: Props, editor: ComposerEditor, rest: string, onOverflow: () => void): void {
  const cover = (
    <div class="pl pl-ghost" aria-hidden="true">
      <span class="pl-ghost-taken">{session.input()?.draft}</span>
      <span class="pl-ghost-text">{rest}</span>
      <kbd>Tab</kbd>
    </div>
  )
  state.setGhost(rest)
  onCleanup(() => state.setGhost(undefined))
  coverEditor(editor, cover as HTMLElement, onOverflow)
  onGhostKey(editor, (key) => state.cycle.accept(session, key))
}

/**
 * Sits above the composer. Shows the offer as ghost text, or as a card where all of it cannot be seen that way, and why
 * a request failed.
 */
export function OfferView(props: Props): JSX.Element {
  const { session, state } = props
  const { cycle } = state
  const announcer = (<div class="pl-visually-hidden" role="status" />) as HTMLElement
  const isInSight = watchIsInSight(announcer)
  const isPlanning = watchPlanMode(session.id)
  const [isComposing, setIsComposing] = createSignal(false, { ownedWrite: true })
  const [tooTall, setTooTall] = createSignal<string | undefined>(undefined, { ownedWrite: true })
  const draft = createMemo(() => session.input()?.draft ?? '')

  const isOpen = createMemo(() => {
    const input = session.input()
    const isFree = input !== undefined && holdsOnlyText(input) && !isComposing()
    return isFree && isInSight() && !session.running() && !isPlanning() && settings().preferences.automatic
  })
  const rest = createMemo(() => (isOpen() ? cycle.remainder(draft()) : undefined))
  const inlineEditor = createMemo(() => (tooTall() === cycle.offer()?.text ? undefined : state.editor()))

  watchSubmissions(session, cycle)
  watchTurns(session, cycle, () => isOpen() && draft() === '')
  // dsh builds the editor anew when a blank session gets its first turn.
  createEffect(
    () => [isInSight(), session.blank(), session.running()],
    () => void state.setEditor(findEditor(announcer)),
  )
  mountWhile(state.editor, (editor) => watchComposition(editor, setIsComposing))
  mountWhile(
    () => isInSight() && !isComposing() && settings().shortcut,
    (shortcut) => onShortcut(announcer, shortcut, () => state.ask(session)),
  )
  mountWhile(
    () => cycle.problem() && isInSight() && !session.running(),
    () => onEscape(announcer, cycle.clearProblem),
  )
  createEffect(draft, () => void cycle.clearProblem(), { defer: true })
  mountWhile(
    () => rest() && { text: rest()!, editor: inlineEditor() },
    ({ text, editor }) => {
      cycle.markShown()
      onEscape(announcer, () => state.dismiss(session))
      if (editor) showGhost(props, editor, text, () => setTooTall(cycle.offer()?.text))
    },
  )
  createEffect(
    () => (rest() ? t(inlineEditor() ? 'announceGhost' : 'announceCard', { text: rest()! }) : ''),
    (text) => void (announcer.textContent = text),
  )
  onCleanup(() => cycle.isAsking() && cycle.cancel())

  return (
    <>
      {announcer}
      <Show when={cycle.problem()}>
        <div class="pl-suggest-problem">
          <Notice tone="error">{cycle.problem()}</Notice>
        </div>
      </Show>
      <Show when={!inlineEditor() && rest()}>
        {(text) => (
          <section class="pl-suggest-card" aria-label={t('suggestion')}>
            <p tabindex={0} dir="auto">
              {text()}
            </p>
            <Button variant="primary" onClick={() => state.accept(session)}>
              {t('use')}
            </Button>
            <Button onClick={() => state.dismiss(session)}>{t('dismiss')}</Button>
          </section>
        )}
      </Show>
    </>
  )
}
