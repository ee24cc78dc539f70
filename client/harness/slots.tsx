// Solid views in dsh's React slots. Each registration lasts as long as the Solid owner that made it.
import { createElement, useLayoutEffect, useRef } from 'react'
import type { JSX } from '@solidjs/web'
import { type Component, createSignal, flush, onCleanup } from 'solid-js'
import { render } from '@solidjs/web'
import * as v from 'valibot'
import { Boundary } from '../ui/boundary.tsx'
import { dsh, type SlotOptions } from './dsh.ts'
import { type InputState, type Session, watchSession } from './session.ts'

export type SessionView = Component<{ session: Session }>

interface SessionSlotProps {
  sessionId: string
  useInput(select: (input: InputState) => InputState): InputState | undefined
  inputActions: { setDraft(text: string): void }
}

const TABS = 'conversation.view'

/** Lower priorities win, so dsh's own approvals and questions still replace the composer first. */
const COMPOSER_HIDDEN = 100
const COMPOSER_REPLACED = 101

export function useSolidRoot(view: () => JSX.Element, dependencies: unknown[]): unknown {
  const ref = useRef<HTMLElement | null>(null)
  useLayoutEffect(() => render(() => <Boundary>{view()}</Boundary>, ref.current!), dependencies)
  return createElement('div', { ref, className: 'pl', style: { display: 'contents' } })
}

export function register(slot: string, options: SlotOptions, component: (props: never) => unknown): void {
  const id = options.id && { id: `promptlab-${options.id}` }
  // Tabs are added and removed a task late. Ours come and go with a switch of session, and on any change of its tabs
  // dsh 0.2.1 looks up the sessions that it shows, which throws for one that it has released in the same task.
  const when = slot === TABS ? (action: () => void) => setTimeout(action) : (action: () => void) => action()
  let undo: () => void
  // `inject` waits for the slot, and does nothing on a dsh that lacks it.
  when(() => (undo = dsh.slots.inject(slot, () => dsh.slots.register({ ...options, ...id, name: slot }, component))))
  onCleanup(() => when(() => undo()))
}

function addToSessionSlot(slot: string, options: SlotOptions, View: SessionView): void {
  register(slot, options, (props: SessionSlotProps) => {
    const current = props.useInput((input) => input)
    const [input, setInput] = useRef(createSignal(current, { ownedWrite: true })).current
    // Flushed at once, so that a view sees each state of the composer and not only the last of a task.
    useLayoutEffect(() => void flush(() => setInput(current)), [current])
    return useSolidRoot(() => {
      const session = watchSession(props.sessionId, { input, setDraft: (text) => props.inputActions.setDraft(text) })
      return <View session={session} />
    }, [props.sessionId])
  })
}

const PLACES = {
  /** Among the buttons at the top right. Blank sessions have no header. */
  header: 'conversation.session.header.utilities',
  /** Mounted whenever a session is shown, also a blank one, and also while the composer is hidden. */
  aboveComposer: 'conversation.input.dock',
  composerOverlay: 'conversation.input.overlay',
  composerLeft: 'conversation.input.left',
  composerRight: 'conversation.input.right',
}

export function addSessionView(place: keyof typeof PLACES, id: string, View: SessionView): void {
  addToSessionSlot(PLACES[place], { id, order: 50 }, View)
}

/** Above the whole page, for dialogs. */
export function addOverlay(id: string, View: Component): void {
  register('shell.overlay', { id, order: 50 }, () => useSolidRoot(() => <View />, []))
}

export function addSettingsPage(label: () => string, View: Component): void {
  register('settings.section', { id: 'settings', order: 60, label }, () => useSolidRoot(() => <View />, []))
}

const onlyFor =
  (sessionId: string): SlotOptions['select'] =>
  (owner) =>
    owner.session?.sessionId === sessionId ? {} : null

/** Puts a view in place of dsh's composer in one session. */
export function replaceComposer(sessionId: string, View: SessionView): void {
  addToSessionSlot('conversation.composer', { priority: COMPOSER_REPLACED, select: onlyFor(sessionId) }, View)
}

export interface SessionTab {
  id: string
  order: number
  label: () => string
  /** Fills the height under the tab bar, with no composer below it. It is unmounted on every tab or session switch. */
  view: SessionView
}

export function addTab({ view: View, ...options }: SessionTab): void {
  addToSessionSlot(TABS, options, (props) => {
    register('conversation.composer', { priority: COMPOSER_HIDDEN, select: onlyFor(props.session.id) }, () => null)
    return (
      <div class="pl-tab" data-conversation-composer-overlay="">
        <View session={props.session} />
      </div>
    )
  })
}

/** dsh has no call that selects a tab, so this clicks its button. False when there is none to click. */
export function selectTab(label: string): boolean {
  const buttons = [...document.querySelectorAll<HTMLElement>('[role="tablist"] [role="tab"]')]
  const button = buttons.find((candidate) => candidate.textContent === label)
  button?.click()
  return button !== undefined
}

const Chosen = v.pipe(v.string(), v.parseJson(), v.object({ view: v.string() }))

/** Whether a tab of this session has ever been selected in this browser. dsh then opens that one by itself. */
export function hasChosenTab(sessionId: string): boolean {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith('dsh.conversation.') && key.endsWith(`.${sessionId}`))
    .some((key) => v.safeParse(Chosen, localStorage.getItem(key)).success)
}
