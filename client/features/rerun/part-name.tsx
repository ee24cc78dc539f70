import type { JSX } from '@solidjs/web'
import { Show } from 'solid-js'
import type { Head } from '../../../src/core/request/rows.ts'
import { roleWord, t } from './strings.ts'

export const partTitle = ({ number, role, name }: Head): string =>
  [number, roleWord(role), name].filter(Boolean).join(' ')

export function PartName(props: { head: Head }): JSX.Element {
  const isInjected = () => props.head.role === 'user' && Boolean(props.head.detail)
  return (
    <>
      <span class="pl-rerun-number">{props.head.number}</span>
      <span class="pl-chip pl-rerun-role" data-role={isInjected() ? 'injected' : props.head.role}>
        {isInjected() ? t('injected') : roleWord(props.head.role)}
      </span>
      <Show when={props.head.name}>
        <code>{props.head.name}</code>
      </Show>
    </>
  )
}
