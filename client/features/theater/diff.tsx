import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import type { DiffPart } from '../../../src/core/timeline/word-diff.ts'

/** Shared words as they are, A's struck out and B's underlined. */
export function Diff(props: { parts: DiffPart[] }): JSX.Element {
  return (
    <div class="pl-th-diff">
      <For each={props.parts}>
        {({ side, text }) => (side === 'both' ? text : side === 'a' ? <del>{text}</del> : <ins>{text}</ins>)}
      </For>
    </div>
  )
}
