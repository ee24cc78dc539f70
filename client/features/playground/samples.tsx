import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, For, Show } from 'solid-js'
import { isSameNode } from '../../../src/core/request/playground/spans.ts'
import { aria } from '../../ui/controls.tsx'
import { unlessSelecting } from './presses.ts'
import { formatProbability } from './probability.ts'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

function SampleCard(props: { workbench: Workbench; run: number; sample: number }): JSX.Element {
  const { runs, node, attempt, actions } = props.workbench
  const facts = () => runs.summary(props.run)?.samples[props.sample]
  const text = createMemo(() => runs.tables(props.run)?.[props.sample]?.text ?? '')
  const isStreaming = createMemo(() => facts()?.end === 'streaming')
  const end = () => t(`end.${facts()?.end ?? 'streaming'}`)
  const isComplete = () => facts()?.end === 'stop' || facts()?.end === 'length'
  const isExtra = () => props.sample >= (runs.summary(props.run)?.settings.samples ?? 1)
  const attemptNumber = () => (isExtra() ? facts()?.attempt : undefined)
  let body!: HTMLDivElement
  createEffect(
    () => text() !== '' && isStreaming(),
    (hasGrown) => {
      if (hasGrown) body.scrollTo(0, body.scrollHeight)
    },
  )
  const choose = () => isSameNode(node(), props) || attempt(() => actions.switchTo(props))
  return (
    // The heading's button makes this click work by keyboard.
    <div class="pl-sample" onClick={unlessSelecting(choose)}>
      <button type="button" class="pl-sample-head" aria-pressed={aria(node()?.sample === props.sample)}>
        <strong>
          {attemptNumber()
            ? t('tryNumber', { number: attemptNumber()! })
            : t('sampleNumber', { number: props.sample + 1 })}
        </strong>
        <span data-end={facts()?.end} title={end()}>
          {isComplete() ? '' : end()}
        </span>
        <Show when={facts()?.meanLogprob !== undefined}>
          <span title={t('meanProbability')}>{formatProbability(Math.exp(facts()!.meanLogprob!))}</span>
        </Show>
      </button>
      <div ref={body} class="pl-sample-text" tabindex="0" title={facts()?.error}>
        {text() || facts()?.error}
      </div>
    </div>
  )
}

/** The samples of the document's run side by side, when it has several. Choosing one puts it in the document. */
export function Samples(props: { workbench: Workbench }): JSX.Element {
  const { runs, node } = props.workbench
  const samples = () => runs.summary(node()?.run)?.samples ?? []
  return (
    <Show when={samples().length > 1}>
      <div class="pl-samples" role="group" aria-label={t('samples')}>
        <For each={samples()} keyed={false}>
          {(_, sample) => <SampleCard workbench={props.workbench} run={node()?.run ?? 0} sample={sample} />}
        </For>
      </div>
    </Show>
  )
}
