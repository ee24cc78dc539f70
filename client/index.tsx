import { type JSX, render } from '@solidjs/web'
import { createEffect, Errored, For, Show } from 'solid-js'
import { isOn, keepStatusFresh } from './api/status.ts'
import { CLIENT_FEATURES } from './features/index.ts'
import { mountSettings } from './features/settings/feature.tsx'
import { type ClientContext, connect, watch } from './harness/dsh.ts'
import { addStyles } from './ui/add-styles.ts'
import { setLanguage } from './ui/translate.ts'
import css from './ui/ui.css'

/** Any other service that is missing would keep all of dsh's page from starting. */
export const inject = ['slots', 'sessions', 'locale']

/** Runs `mount` inside an error boundary. An error outside any boundary would stop Solid in every view. */
function Guarded(props: { name: string; mount(): void }): JSX.Element {
  const Mounted = () => void props.mount()
  return (
    <Errored fallback={(error) => void console.error(`dsh-promptlab: ${props.name} failed.`, error())}>
      <Mounted />
    </Errored>
  )
}

function mountCommonParts(ctx: ClientContext): void {
  createEffect(
    watch(ctx.locale, ({ active }) => active),
    (language) => void setLanguage(language),
  )
  addStyles(css)
  keepStatusFresh()
}

/** Draws nothing itself: each feature puts its views into dsh's slots, and they go when it is switched off. */
function Client(props: { ctx: ClientContext }): JSX.Element {
  return (
    <>
      <Guarded name="the client" mount={() => mountCommonParts(props.ctx)} />
      <Guarded name="settings" mount={mountSettings} />
      <For each={CLIENT_FEATURES}>
        {([name, mount]) => (
          <Show when={isOn(name)}>
            <Guarded name={name} mount={mount} />
          </Show>
        )}
      </For>
    </>
  )
}

export function apply(ctx: ClientContext): void {
  connect(ctx)
  ctx.effect(() => render(() => <Client ctx={ctx} />, document.createElement('div')))
}
