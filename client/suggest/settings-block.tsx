import { createResource, createSignal, For, type JSX, Show } from 'solid-js'
import { errorMessage } from '../../src/error-message.ts'
import { summarize } from '../../src/suggest/metrics.ts'
import { acceptance } from '../../src/suggest/outcomes.ts'
import { automaticRoute, forgetRoute, metricsRoute } from '../../src/suggest/protocol.ts'
import { call } from '../harness/api.ts'
import { refreshStatus } from '../harness/status.ts'
import { Button, Notice } from '../ui/controls.tsx'
import { readOutcomes, saveOutcomes } from './outcome-store.ts'
import { settings } from './settings.ts'
import { t } from './strings.ts'

const SENT = ['sentTurns', 'sentStyle', 'sentOutcomes', 'sentNever'] as const
const NOTHING = '–'

function Figures(): JSX.Element {
  const [metrics] = createResource(() => call(metricsRoute, {}).catch(() => undefined))
  const figures = () => {
    const { offered, accepted } = acceptance(readOutcomes())
    const { calls, latency, inputTokens, outputTokens } = summarize(metrics()?.records ?? [])
    const [input, output] = [inputTokens, outputTokens].map((count) => count.toLocaleString())
    return [
      [
        t('acceptance'),
        offered ? `${Math.round((100 * accepted) / offered)}%` : NOTHING,
        t('acceptanceHint', { accepted, offered }),
      ],
      [t('latency'), latency === undefined ? NOTHING : `${Math.round(latency)} ms`, t('latencyHint', { calls })],
      [
        t('tokens'),
        calls ? (inputTokens + outputTokens).toLocaleString() : NOTHING,
        t('tokensHint', { input, output }),
      ],
    ]
  }
  return (
    <dl>
      <For each={figures()}>
        {([name, value, hint]) => (
          <div>
            <dt>{name}</dt>
            <dd>
              <strong>{value}</strong> {hint}
            </dd>
          </div>
        )}
      </For>
    </dl>
  )
}

export function SettingsBlock(): JSX.Element {
  const [notice, setNotice] = createSignal<{ tone: 'info' | 'error'; text: string }>()
  const isAutomatic = () => settings().preferences.automatic

  async function save(change: Promise<unknown>, confirmation?: string): Promise<void> {
    try {
      await change
      await refreshStatus()
      setNotice(confirmation ? { tone: 'info', text: confirmation } : undefined)
    } catch (error) {
      setNotice({ tone: 'error', text: errorMessage(error) })
    }
  }

  function forget(): void {
    saveOutcomes([])
    void save(call(forgetRoute, {}), t('forgotten'))
  }

  return (
    <section class="pl-suggest-settings">
      <h3>{t('title')}</h3>
      <div class="pl-suggest-setting">
        <div>
          <strong>{t('automatic')}</strong>
          <p>{t('automaticHint')}</p>
        </div>
        <button
          type="button"
          role="switch"
          aria-label={t('automatic')}
          aria-checked={isAutomatic()}
          onClick={() => save(call(automaticRoute, { automatic: !isAutomatic() }))}
        />
      </div>
      <Figures />
      <div>
        <strong>{t('sent')}</strong>
        <p>
          {settings().provider
            ? t('sentToNamed', { route: `${settings().provider} / ${settings().model}` })
            : t('sentTo')}
        </p>
        <ul>
          <For each={SENT}>{(key) => <li>{t(key)}</li>}</For>
        </ul>
      </div>
      <div class="pl-suggest-setting">
        <p>{t('forgetHint')}</p>
        <Button variant="outline" onClick={forget}>
          {t('forget')}
        </Button>
      </div>
      <Show when={notice()}>{(current) => <Notice tone={current().tone}>{current().text}</Notice>}</Show>
    </section>
  )
}
