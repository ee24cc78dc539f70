import { createEffect, createMemo, Index, type JSX, Show } from 'solid-js'
import { formatProbability } from './probability.ts'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

function SampleCard(props: { workbench: Workbench; run: number; sample: number }): JSX.Element {
  const { runs, node, attempt, actions } = props.workbench
  const facts = () => runs.summary(props.run)?.samples[props.sample]
  const text = createMemo(() => runs.tables(props.run)?.[props.sample]?.text ?? '')
  const isStreaming = createMemo(() => facts()?.end === 'streaming')
  let body!: HTMLSpanElement
  createEffect(() => text() && isStreaming() && body.scrollTo(0, body.scrollHeight))
  return (
    <button
      type="button"
      class="pl-sample"
      aria-pressed={node()?.sample === props.sample}
      onClick={() => attempt(() => actions.switchTo({ run: props.run, sample: props.sample }))}
    >
      <span class="pl-sample-head">
        <strong>{t('sampleNumber', { number: props.sample + 1 })}</strong>
        <span data-end={facts()?.end}>{t(`end.${facts()?.end ?? 'streaming'}`)}</span>
        <Show when={facts()?.meanLogprob !== undefined}>
          <span title={t('meanProbability')}>{formatProbability(Math.exp(facts()!.meanLogprob!))}</span>
        </Show>
      </span>
      <span ref={body} class="pl-sample-text" title={facts()?.error}>
        {text() || facts()?.error}
      </span>
    </button>
  )
}

/** The samples of the document's run side by side, when it has several. Choosing one puts it in the document. */
export function Samples(props: { workbench: Workbench }): JSX.Element {
  const { runs, node } = props.workbench
  const samples = () => runs.summary(node()?.run)?.samples ?? []
  return (
    <Show when={samples().length > 1}>
      <div class="pl-samples" role="group" aria-label={t('samples')}>
        <Index each={samples()}>
          {(_, sample) => <SampleCard workbench={props.workbench} run={node()?.run ?? 0} sample={sample} />}
        </Index>
      </div>
    </Show>
  )
}
