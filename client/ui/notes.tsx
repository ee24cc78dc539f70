import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import { notes as en } from '../../locale/en.json'
import { notes as zh } from '../../locale/zh.json'
import type { TurnNote } from '../../src/core/endpoint/turn-notes.ts'
import { addStyles } from './add-styles.ts'
import { translator } from './translate.ts'
import css from './notes.css'

const t = translator(en, zh)

function sentenceOf(note: TurnNote): string {
  switch (note.kind) {
    case 'failed':
      return t(note.first === note.last ? 'failed' : 'failedAlike', note)
    case 'unknownReason':
      return t(note.reason ? 'unknownReason' : 'noReason', note)
    case 'dropped':
      return t(note.count === 1 ? 'droppedOne' : 'dropped', note)
    case 'overflowed':
      return t('overflowed', { count: note.count + 1 })
    default:
      return t(note.kind, note)
  }
}

function NoteLine(props: { note: TurnNote }): JSX.Element {
  const seconds = () => (props.note.kind === 'waiting' ? props.note.seconds : undefined)
  const text = () => (props.note.kind === 'failed' ? props.note.text : undefined)
  return (
    <>
      <p data-note={props.note.kind}>
        {sentenceOf(props.note)}
        {/* A timer is not read aloud each time that it changes. */}
        <Show when={seconds()}>{(count) => <span role="timer"> {t('silence', { seconds: count() })}</span>}</Show>
      </p>
      <Show when={text()}>
        <details>
          <summary>{t('written')}</summary>
          <blockquote dir="auto">{text()}</blockquote>
        </details>
      </Show>
    </>
  )
}

export function NoteLines(props: { notes: TurnNote[] }): JSX.Element {
  return (
    <For each={props.notes} keyed={false}>
      {(note) => <NoteLine note={note()} />}
    </For>
  )
}

/** A box that takes no room while it has nothing to say. `children` follow the notes. */
export function Notes(props: { notes: TurnNote[]; children?: JSX.Element }): JSX.Element {
  addStyles(css)
  return (
    <div class="pl-notes" role="status" aria-atomic="false" tabindex={props.notes.length > 0 ? 0 : undefined}>
      <NoteLines notes={props.notes} />
      {props.children}
    </div>
  )
}
