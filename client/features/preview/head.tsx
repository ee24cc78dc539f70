import type { JSX } from '@solidjs/web'
import { Show } from 'solid-js'
import type { Head } from '../../../src/core/request/rows.ts'
import { roleName, t } from './strings.ts'

/** Who wrote a part. `bare` leaves out a tool's chip, for a list of only tools. */
export function HeadLabel(props: { head: Head; bare?: boolean }): JSX.Element {
  const isTool = () => props.head.role === 'definition'
  return (
    <>
      <Show when={props.head.number}>
        <span class="pl-preview-number">{props.head.number}</span>
      </Show>
      <Show when={!(props.bare && isTool())}>
        <span class="pl-chip pl-preview-role" data-role={props.head.detail && !isTool() ? 'injected' : props.head.role}>
          {roleName(props.head.role)}
        </span>
      </Show>
      <Show when={props.head.name}>
        <code class="pl-preview-name">{props.head.name}</code>
      </Show>
      <Show when={props.head.isError}>
        <span class="pl-chip pl-preview-role" data-role="error">
          {t('error')}
        </span>
      </Show>
    </>
  )
}

export function detailOf({ role, detail, callId }: Head): string {
  if (role === 'definition') return `(${detail})`
  return detail ? t('injected', { source: detail }) : (callId ?? '')
}
