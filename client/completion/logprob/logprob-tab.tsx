import { createEffect, createMemo, createSignal, type JSX, on, Show } from 'solid-js'
import { RANGES } from '../../../src/completion/playground/settings.ts'
import type { NodeId } from '../../../src/completion/playground/spans.ts'
import type { Session } from '../../harness/session.ts'
import { Placeholder } from '../../ui/controls.tsx'
import { BranchTree } from '../branch-tree.tsx'
import { Editor } from '../editor/editor.tsx'
import { NumberField } from '../number-field.tsx'
import { createStart, Problems, RunButton, WhenLoaded } from '../run-controls.tsx'
import { ConflictNotice, Shelf } from '../shelf.tsx'
import { StatusLine, whyNoProbabilities } from '../status-line.tsx'
import { t } from '../strings.ts'
import type { Choice } from '../workbench/actions.ts'
import { useWorkbench, type Workbench } from '../workbench/workbench.ts'
import { Analysis } from './analysis.tsx'

function Bench(props: { workbench: Workbench }): JSX.Element {
  const { workbench } = props
  const { runs, actions, logprob, configure } = workbench
  let root!: HTMLDivElement
  const start = createStart(
    workbench,
    () => root,
    () => ({ ...workbench.settings(), ...logprob(), samples: 1 }),
  )
  const run = (at?: number) => start((settings) => actions.run(settings, at))
  const branch = (choice: Choice, at?: number) => start((settings) => actions.branch(settings, choice, at))

  // Opening an earlier run leaves the document alone. The next run is shown as soon as it starts.
  const [opened, setOpened] = createSignal<NodeId>()
  createEffect(on(workbench.node, setOpened))
  const summary = () => runs.summary(opened()?.run)
  const facts = () => summary()?.samples[opened()!.sample]
  const tableNow = () => opened() && runs.tables(opened()!.run)?.[opened()!.sample]
  const count = createMemo(() => tableNow()?.count ?? 0)
  const table = createMemo(() => (tableNow()?.count ? tableNow() : undefined))

  function Empty(): JSX.Element {
    const isWaiting = () => facts()?.end === 'streaming' || (facts() && !tableNow())
    const reason = () => facts() && whyNoProbabilities(summary()!, facts()!)
    return (
      <Placeholder title={isWaiting() ? t('loading') : (reason() ?? t('noPositions'))}>
        {isWaiting() ? undefined : t('noPositionsHint')}
      </Placeholder>
    )
  }

  return (
    <div ref={root} class="pl-bench pl-logprob">
      <div class="pl-toolbar">
        <RunButton workbench={workbench} onRun={run} />
        <NumberField
          label={t('maxTokens')}
          hint={t('maxTokensHint')}
          range={RANGES.maxTokens}
          value={logprob().maxTokens}
          onChange={(maxTokens) => configure({ logprob: { maxTokens } })}
        />
        <NumberField
          label={t('candidates')}
          hint={t('candidatesHint')}
          range={{ ...RANGES.candidates, min: 1 }}
          value={logprob().candidates}
          onChange={(candidates) => configure({ logprob: { candidates } })}
        />
        <span class="pl-spacer" />
        <span class="pl-muted">{t('logprobHint')}</span>
      </div>
      <div class="pl-bench-body">
        <div class="pl-bench-main">
          <Editor workbench={workbench} shaded onRun={run} onBranch={branch} />
          <Problems workbench={workbench} />
          <ConflictNotice workbench={workbench} />
          <Show when={table()} keyed fallback={<Empty />}>
            {(shown) => (
              <Analysis
                node={opened()!}
                summary={summary()!}
                table={shown}
                count={Math.min(count(), shown.count)}
                onBranch={branch}
              />
            )}
          </Show>
        </div>
        <aside class="pl-side" aria-label={t('branches')}>
          <BranchTree workbench={workbench} current={opened()} onChoose={setOpened} />
          <Shelf workbench={workbench} />
        </aside>
      </div>
      <StatusLine workbench={workbench} node={opened()} />
    </div>
  )
}

export function LogprobTab(props: { session: Session }): JSX.Element {
  const workbench = useWorkbench(props.session)
  return (
    <WhenLoaded workbench={workbench}>
      <Bench workbench={workbench} />
    </WhenLoaded>
  )
}
