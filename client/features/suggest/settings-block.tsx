import type { JSX } from '@solidjs/web'
import { createSignal, For, onSettled, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { summarizeMetrics } from '../../../src/features/suggest/metrics.ts'
import { acceptance } from '../../../src/features/suggest/outcomes.ts'
import { automaticRoute, forgetRoute, metricsRoute } from '../../../src/features/suggest/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { refreshStatus } from '../../api/status.ts'
import { call } from '../../api/transport.ts'
import { aria, Button, Notice } from '../../ui/controls.tsx'
import { readOutcomes, saveOutcomes } from './outcome-store.ts'
import { settings } from './settings.ts'
import { t } from './strings.ts'

const SENT = ['sentTurns', 'sentStyle', 'sentOutcomes', 'sentNever'] as const
const NOTHING = '–'

function Figures(): JSX.Element {
  const metrics = createLatest(() => call(metricsRoute, {})).value
  const figures = () => {
    const { offered, accepted } = acceptance(readOutcomes())
    const { calls, latency, inputTokens, outputTokens } = summarizeMetrics(metrics()?.records ?? [])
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

interface Result {
  tone: 'info' | 'error'
  text: string
}

/** Scrolls itself into view, since the control above it may be at the dialog's edge. */
function ResultNotice({ tone, text }: Result): JSX.Element {
  const element = (
    <div class="pl-suggest-result">
      <Notice tone={tone}>{text}</Notice>
    </div>
  ) as HTMLElement
  onSettled(() => void element.scrollIntoView({ block: 'nearest' }))
  return element
}

/** Saves the changes of one control. `result` says how the last one went, and belongs under that control. */
function createSaver(confirmation?: () => string) {
  const [result, setResult] = createSignal<Result>()
  return {
    result: (
      <Show when={result()} keyed>
        {(current) => <ResultNotice tone={current.tone} text={current.text} />}
      </Show>
    ),
    async save(change: Promise<unknown>): Promise<void> {
      try {
        await change
        await refreshStatus()
        setResult(confirmation && { tone: 'info', text: confirmation() })
      } catch (error) {
        setResult({ tone: 'error', text: errorMessage(error) })
      }
    },
  }
}

export function SettingsBlock(): JSX.Element {
  const [switching, forgetting] = [createSaver(), createSaver(() => t('forgotten'))]
  const isAutomatic = () => settings().preferences.automatic

  function forget(): void {
    saveOutcomes([])
    void forgetting.save(call(forgetRoute, {}))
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
          aria-checked={aria(isAutomatic())}
          onClick={() => switching.save(call(automaticRoute, { automatic: !isAutomatic() }))}
        />
      </div>
      {switching.result}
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
      {forgetting.result}
    </section>
  )
}
