import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import type { NodeId } from '../../../src/core/request/playground/spans.ts'
import type { RunSummary } from '../../../src/features/playground/routes.ts'
import { endpointNamed } from './settings-form.tsx'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

type Sample = RunSummary['samples'][number]

type Destination = Pick<RunSummary, 'settings' | 'host'> & Partial<Pick<RunSummary, 'samples'>>

/**
 * A run's model and host. The config may have changed since a past run, so it is not consulted for one: a past run that
 * recorded no host shows only its endpoint's name.
 */
export function destinationOf({ settings, host, samples = [] }: Destination): string {
  const isPast = samples.length > 0 && samples.every(({ end }) => end !== 'streaming')
  const endpoint = isPast ? undefined : endpointNamed(settings.endpoint)
  const served = new Set(samples.flatMap(({ servedModel }) => servedModel ?? []))
  const model = [...served].join(', ') || settings.model || endpoint?.model
  const place = host ?? endpoint?.host ?? (settings.endpoint && t('endpointNamed', { name: settings.endpoint }))
  return [model, place].filter(Boolean).join(' @ ')
}

/** Why a finished sample has text but no probabilities. Undefined for any other sample. */
export function whyNoProbabilities(summary: RunSummary, sample: Sample): string | undefined {
  if (!sample.preview || sample.end === 'streaming' || sample.meanLogprob !== undefined) return undefined
  if (summary.settings.candidates === 0) return t('noneAsked')
  if (sample.tokenCount > 0) return t('noneReal')
  return t(summary.host === undefined || sample.attempt !== undefined ? 'noneKept' : 'noneCame')
}

function figuresOf({ usage, tokenCount, firstTokenMs, lastTokenMs }: Sample): (string | false | undefined)[] {
  const written = usage?.outputTokens ?? tokenCount
  const streamedMs = (lastTokenMs ?? 0) - (firstTokenMs ?? 0)
  const cached = usage?.cacheReadTokens ?? 0
  return [
    usage && t('tokensIn', { count: (usage.inputTokens + cached).toLocaleString(), cached: cached.toLocaleString() }),
    written > 0 && t('tokensOut', { count: written.toLocaleString() }),
    firstTokenMs !== undefined && t('firstToken', { ms: firstTokenMs.toLocaleString() }),
    written > 1 &&
      streamedMs > 0 &&
      t('rate', { rate: Math.round(((written - 1) * 1000) / streamedMs).toLocaleString() }),
  ]
}

/** How the run behind `node` went, or where the next one will go. */
export function StatusLine(props: {
  workbench: Workbench
  node: NodeId | undefined
  children?: JSX.Element
}): JSX.Element {
  const { runs, settings, actions } = props.workbench
  const summary = () => (actions.starting() ? undefined : runs.summary(props.node?.run))
  const sample = () => summary()?.samples[props.node!.sample]
  const parts = () => (sample() ? [...figuresOf(sample()!), whyNoProbabilities(summary()!, sample()!)] : [])
  const isWaiting = () => summary()?.notes?.some(({ kind }) => kind === 'waiting')
  const state = () => (sample()?.end === 'streaming' && isWaiting() ? 'waiting' : (`end.${sample()!.end}` as const))
  return (
    <div class="pl-status-line">
      <strong role="status" data-end={sample()?.end}>
        {t(sample() ? state() : actions.starting() ? 'starting' : 'ready')}
      </strong>
      <span>{destinationOf(summary() ?? { settings: settings() })}</span>
      <For each={parts().filter(Boolean)}>{(part) => <span>{part}</span>}</For>
      {props.children}
    </div>
  )
}
