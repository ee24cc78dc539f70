import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import { settings as en } from '../../../locale/en.json'
import { settings as zh } from '../../../locale/zh.json'
import type { FeatureName } from '../../../src/config.ts'
import { errorMessage } from '../../../src/core/error-message.ts'
import type { FeatureStatus } from '../../../src/wire/status.ts'
import { refreshStatus, status, statusError } from '../../api/status.ts'
import { addSettingsPage } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { Notice } from '../../ui/controls.tsx'
import { settingsBlocks } from '../../ui/registry.ts'
import { translator } from '../../ui/translate.ts'
import css from './settings.css'

const t = translator(en, zh)

function FeatureRow(props: { name: FeatureName; status: FeatureStatus }): JSX.Element {
  return (
    <li data-feature={props.name} data-state={props.status.state}>
      <div>
        <strong>{t(props.name)}</strong>
        <p>{t(`${props.name}Hint`)}</p>
        <Show when={props.status.state !== 'on'}>
          <p class="pl-settings-reason">{props.status.reason}</p>
        </Show>
      </div>
      <span class="pl-chip">{t(props.status.state)}</span>
    </li>
  )
}

function SettingsPage(): JSX.Element {
  addStyles(css)
  void refreshStatus()
  return (
    <section class="pl-settings">
      <h2>
        {t('title')} <span class="pl-chip">{status()?.version ?? t('loading')}</span>
      </h2>
      <p>{t('intro')}</p>
      <Show when={statusError()}>{(error) => <Notice tone="error">{errorMessage(error())}</Notice>}</Show>
      <Show when={status()?.defaultMode}>
        {(mode) => <Notice tone="warn">{t('defaultMode', { mode: mode() })}</Notice>}
      </Show>
      <Show when={status()}>
        {(current) => (
          <ul class="pl-settings-features">
            <For each={Object.keys(current().features) as FeatureName[]}>
              {(name) => <FeatureRow name={name} status={current().features[name]} />}
            </For>
          </ul>
        )}
      </Show>
      <For each={settingsBlocks()}>{(Block) => <Block />}</For>
    </section>
  )
}

export function mountSettings(): void {
  addSettingsPage(() => t('title'), SettingsPage)
}
