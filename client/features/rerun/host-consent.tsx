import type { JSX } from '@solidjs/web'
import { type Accessor, createSignal, For } from 'solid-js'
import { t } from './strings.ts'

export interface HostConsent {
  accepted: Accessor<string[]>
  isGiven: Accessor<boolean>
  /** A box to tick for each host that did not serve the request. */
  Boxes(): JSX.Element
}

/** A request goes to another host than the one that served it only once the user has accepted that host. */
export function createHostConsent(servedBy: Accessor<string | undefined>, hosts: Accessor<string[]>): HostConsent {
  const [accepted, setAccepted] = createSignal<string[]>([])
  const otherHosts = () => hosts().filter((host) => host !== servedBy())
  const accept = (host: string, isAccepted: boolean) =>
    setAccepted((others) => (isAccepted ? [...others, host] : others.filter((each) => each !== host)))
  const Boxes = () => (
    <For each={otherHosts()}>
      {(host) => (
        <label class="pl-notice" data-tone="warn">
          <input
            type="checkbox"
            checked={accepted().includes(host)}
            onChange={(event) => accept(host, event.currentTarget.checked)}
          />
          <span>{servedBy() ? t('otherHost', { host, served: servedBy()! }) : t('unknownHost', { host })}</span>
        </label>
      )}
    </For>
  )
  return { accepted, isGiven: () => otherHosts().every((host) => accepted().includes(host)), Boxes }
}
