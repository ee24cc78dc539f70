// Views under a finished turn in dsh's Chat.
import { createElement, useSyncExternalStore } from 'react'
import type { Component } from 'solid-js'
import { dsh, type SlotOptions } from './dsh.ts'
import { modeOfRow } from './session.ts'
import { register, useSolidRoot } from './slots.tsx'

interface TurnTail {
  turn: { steps: { data: { get(key: 'assistant-step'): { blocks: { kind: string; text?: string }[] } | undefined } }[] }
}

/** The note's priority. Up to dsh 0.1.5 the slot shows one entry only. Lower priorities win, so dsh's own entries keep their place. */
const LAST = 100

function repliesOf({ turn }: TurnTail): string[] {
  const blocks = turn.steps.map(({ data }) => data.get('assistant-step')?.blocks ?? [])
  return blocks.map((reply) => reply.map(({ kind, text }) => (kind === 'text' ? text : '')).join(''))
}

/** Shows `View` under each turn of one mode's sessions that has a reply whose text passes `isDue`. */
export function addTurnNote(modeId: string, id: string, isDue: (reply: string) => boolean, View: Component): void {
  const { list } = dsh.sessions
  const subscribe = (listener: () => void) => list.subscribe(listener)
  const hasNote = (tail: TurnTail) => repliesOf(tail).some(isDue)
  const Note = () => useSolidRoot(() => <View />, [])
  const select = ((tail: TurnTail) => (hasNote(tail) ? {} : null)) as SlotOptions['select']

  register('conversation.chat.turnTail', { id, priority: LAST, select }, (props: TurnTail & { sessionId: string }) => {
    const mode = useSyncExternalStore(subscribe, () => modeOfRow(list.getSnapshot().byId[props.sessionId]))
    return mode === modeId && hasNote(props) ? createElement(Note, {}) : null
  })
}
