import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import { count, percent, t } from './strings.ts'

/** A labelled bar. Each segment is named after the colour that styles/rows.css gives it. */
export function Meter(props: {
  label: string
  segments: [name: string, tokens: number][]
  whole: number
}): JSX.Element {
  const part = () => props.segments.reduce((sum, [, tokens]) => sum + tokens, 0)
  const figures = () => ({ share: percent(part(), props.whole), part: count(part()), whole: count(props.whole) })
  return (
    <div class="pl-preview-meter">
      <span>{props.label}</span>
      <span class="pl-muted">
        {t(part() === props.whole && props.segments.length > 1 ? 'total' : 'shareOf', figures())}
      </span>
      <div>
        <For each={props.segments.filter(([, tokens]) => tokens > 0)}>
          {([name, tokens]) => <i data-share={name} style={{ width: `${(100 * tokens) / props.whole}%` }} />}
        </For>
      </div>
    </div>
  )
}
