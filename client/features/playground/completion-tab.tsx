import { redo, redoDepth, undo, undoDepth } from '@codemirror/commands'
import { openSearchPanel } from '@codemirror/search'
import type { EditorView } from '@codemirror/view'
import type { JSX } from '@solidjs/web'
import { createSignal, For, onSettled, Show } from 'solid-js'
import type { Session } from '../../harness/session.ts'
import { Button, IconButton } from '../../ui/controls.tsx'
import { SEARCH } from '../../ui/icons.ts'
import { BranchTree } from './branch-tree.tsx'
import { Editor } from './editor/editor.tsx'
import { OpenFileButton, SaveFileButton } from './file-buttons.tsx'
import { onePress } from './presses.ts'
import { SHADE_FLOORS } from './probability.ts'
import { createStart, MOD_KEY, Problems, RunButton, runOnKeys, WhenLoaded } from './run-controls.tsx'
import { Samples } from './samples.tsx'
import { SetAsideList, SetAsideNotices } from './set-aside.tsx'
import { SettingsFields } from './settings-form.tsx'
import { StatusLine } from './status-line.tsx'
import { t } from './strings.ts'
import { useWorkbench, type Workbench } from './workbench/workbench.ts'

const UNDO = 'M5.5 3.5 2.5 6.5l3 3M2.5 6.5H10a3.2 3.2 0 0 1 0 6.4H7'
const REDO = 'm10.5 3.5 3 3-3 3M13.5 6.5H6a3.2 3.2 0 0 0 0 6.4h3'
const PANEL = 'M2.5 3h11v10h-11zM9.5 3v10'

const [isShaded, setShaded] = createSignal(true)
const [showsPanel, setShowsPanel] = createSignal(true)

function Legend(): JSX.Element {
  const label = (shade: number) =>
    SHADE_FLOORS[shade] > 0 ? `≥${SHADE_FLOORS[shade] * 100}%` : `<${SHADE_FLOORS[shade - 1] * 100}%`
  return (
    <div class="pl-legend" title={t('legendHint')}>
      <For each={SHADE_FLOORS}>{(_, shade) => <span class={`pl-shade-${shade()}`}>{label(shade())}</span>}</For>
    </div>
  )
}

function Bench(props: { workbench: Workbench }): JSX.Element {
  const { workbench } = props
  const { buffer, actions, node, isBusy, attempt } = workbench
  let root!: HTMLDivElement
  let view!: EditorView
  const start = createStart(workbench, () => root, workbench.settings)
  const run = (at?: number) => start((settings) => actions.run(settings, at))
  onSettled(() => runOnKeys(workbench, root, run))
  // The editor takes the focus, except from a keyboard user who is moving through dsh's tabs.
  onSettled(() => {
    if (!document.activeElement?.matches(':focus-visible')) view.focus()
  })

  return (
    <div ref={root} class="pl-bench">
      <div class="pl-toolbar">
        <RunButton workbench={workbench} onRun={run} />
        <Button
          variant="outline"
          title={t('fillHint', { keys: `${MOD_KEY}+Shift+Enter` })}
          disabled={isBusy() || buffer.state.selection.main.head === buffer.state.doc.length}
          onClick={onePress(() => run(buffer.state.selection.main.head))}
        >
          {t('fill')}
        </Button>
        <Button
          variant="outline"
          title={t('regenerateHint')}
          disabled={isBusy() || !node()}
          onClick={onePress(() => start(actions.regenerate))}
        >
          {t('regenerate')}
        </Button>
        <IconButton
          label={t('undo')}
          path={UNDO}
          disabled={undoDepth(buffer.state) === 0}
          onClick={() => buffer.command(undo)}
        />
        <IconButton
          label={t('redo')}
          path={REDO}
          disabled={redoDepth(buffer.state) === 0}
          onClick={() => buffer.command(redo)}
        />
        <IconButton label={t('find')} path={SEARCH} onClick={() => openSearchPanel(view)} />
        <span class="pl-spacer" />
        <Button aria-pressed={isShaded()} title={t('legendHint')} onClick={() => setShaded(!isShaded())}>
          {t('shading')}
        </Button>
        <OpenFileButton workbench={workbench} />
        <SaveFileButton workbench={workbench} />
        <IconButton
          label={t('sidePanel')}
          path={PANEL}
          aria-pressed={showsPanel()}
          onClick={() => setShowsPanel(!showsPanel())}
        />
      </div>
      <div class="pl-bench-body">
        <div class="pl-bench-main">
          <Editor
            ref={(editor) => (view = editor)}
            workbench={workbench}
            shaded={isShaded()}
            onBranch={(choice, at) => start((settings) => actions.branch(settings, choice, at))}
          />
          <Problems workbench={workbench} />
          <SetAsideNotices workbench={workbench} />
          <Samples workbench={workbench} />
        </div>
        <Show when={showsPanel()}>
          <aside class="pl-side" aria-label={t('sidePanel')}>
            <details class="pl-run-settings" open>
              <summary>{t('settings')}</summary>
              <SettingsFields workbench={workbench} />
            </details>
            <BranchTree
              workbench={workbench}
              current={node()}
              onChoose={(chosen) => attempt(() => actions.switchTo(chosen))}
            />
            <SetAsideList workbench={workbench} />
          </aside>
        </Show>
      </div>
      <StatusLine workbench={workbench} node={node()}>
        <Show when={isShaded()}>
          <Legend />
        </Show>
      </StatusLine>
    </div>
  )
}

export function CompletionTab(props: { session: Session }): JSX.Element {
  const workbench = useWorkbench(props.session)
  return (
    <WhenLoaded workbench={workbench}>
      <Bench workbench={workbench} />
    </WhenLoaded>
  )
}
