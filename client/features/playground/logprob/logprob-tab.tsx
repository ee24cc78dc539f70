import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, onSettled, Show } from 'solid-js'
import { isSameNode, type NodeId } from '../../../../src/core/request/playground/spans.ts'
import type { Session } from '../../../harness/session.ts'
import { Placeholder } from '../../../ui/controls.tsx'
import { BranchTree } from '../branch-tree.tsx'
import { Editor } from '../editor/editor.tsx'
import { NumberField } from '../number-field.tsx'
import { createStart, Problems, RunButton, runOnKeys, WhenLoaded } from '../run-controls.tsx'
import { SetAsideList, SetAsideNotices } from '../set-aside.tsx'
import { StatusLine, whyNoProbabilities } from '../status-line.tsx'
import { t } from '../strings.ts'
import type { TokenChoice } from '../workbench/actions.ts'
import { useWorkbench, type Workbench } from '../workbench/workbench.ts'
import { Analysis } from './analysis.tsx'

/** When a change of `content` replaces the focused element, the focus goes to the new positions, or waits on this box. */
function KeepingFocus(props: { content: unknown; children: JSX.Element }): JSX.Element {
  let box: HTMLDivElement | undefined
  // An effect's first function runs before the page changes, and its second one after that.
  createEffect(
    () => ({ content: props.content, hadFocus: box?.contains(document.activeElement) }),
    ({ hadFocus }) => {
      if (hadFocus) (box!.querySelector<HTMLElement>('.pl-positions') ?? box!).focus()
    },
  )
  return (
    <div ref={box} class="pl-analysis" tabindex="-1">
      {props.children}
    </div>
  )
}

function Bench(props: { workbench: Workbench }): JSX.Element {
  const { workbench } = props
  const { runs, actions, logprob } = workbench
  let root!: HTMLDivElement
  const start = createStart(
    workbench,
    () => root,
    () => ({ ...workbench.settings(), ...logprob(), samples: 1 }),
    ['logprob.maxTokens', 'logprob.candidates', 'settings.temperature', 'settings.topP'],
  )
  const run = (at?: number) => start((settings) => actions.run(settings, at))
  const branch = (choice: TokenChoice, at?: number) => start((settings) => actions.branch(settings, choice, at))
  onSettled(() => runOnKeys(workbench, root, run))

  // Opening an earlier run leaves the document alone. The next run is shown as soon as it starts.
  const [opened, setOpened] = createSignal<NodeId | undefined>(workbench.node, { equals: isSameNode })
  const summary = () => runs.summary(opened()?.run)
  const facts = () => summary()?.samples[opened()!.sample]
  const tableNow = () => opened() && runs.tables(opened()!.run)?.[opened()!.sample]
  const count = createMemo(() => tableNow()?.count ?? 0)
  const table = createMemo(() => (tableNow()?.count ? tableNow() : undefined))
  const analysed = createMemo(() => table() && opened())

  function Empty(): JSX.Element {
    const isWaiting = () => facts()?.end === 'streaming' || (facts() && !tableNow())
    const reason = () => facts() && whyNoProbabilities(summary()!, facts()!)
    const isEmptyRun = () => facts() && !facts()!.preview
    const title = () => (isWaiting() ? t('loading') : isEmptyRun() ? t('wroteNothing') : (reason() ?? t('noPositions')))
    function hint(): string | undefined {
      if (isWaiting() || workbench.problem()) return undefined
      if (!isEmptyRun()) return facts() ? undefined : t('noPositionsHint')
      // The error of the document's own run already stands above.
      return (!isSameNode(opened(), workbench.node()) && facts()!.error) || t(`end.${facts()!.end}`)
    }
    return <Placeholder title={title()}>{hint()}</Placeholder>
  }

  return (
    <div ref={root} class="pl-bench pl-logprob">
      <div class="pl-toolbar">
        <RunButton workbench={workbench} onRun={run} />
        <NumberField workbench={workbench} field="logprob.maxTokens" />
        <NumberField workbench={workbench} field="logprob.candidates" />
        <span class="pl-spacer" />
        <span class="pl-muted pl-logprob-hint">{t('logprobHint')}</span>
      </div>
      <div class="pl-bench-body">
        <div class="pl-bench-main">
          <Editor workbench={workbench} shaded onBranch={branch} />
          <Problems workbench={workbench} />
          <SetAsideNotices workbench={workbench} />
          <KeepingFocus content={analysed()}>
            {/* Keyed by the node, because a run's table is replaced when it ends and the place in it must stay. */}
            <Show when={analysed()} keyed fallback={<Empty />}>
              {(node) => (
                <Analysis node={node} summary={summary()!} table={table()!} count={count()} onBranch={branch} />
              )}
            </Show>
          </KeepingFocus>
        </div>
        <aside class="pl-side" aria-label={t('branches')}>
          <BranchTree workbench={workbench} current={opened()} onChoose={setOpened} />
          <SetAsideList workbench={workbench} />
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
