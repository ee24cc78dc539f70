import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, Show } from 'solid-js'
import { formatStop } from '../../../src/core/endpoint/stops.ts'
import { isSameNode, type NodeId } from '../../../src/core/request/playground/spans.ts'
import { treeRoute } from '../../../src/features/playground/routes.ts'
import { type TreeRow, treeRows } from '../../../src/features/playground/tree.ts'
import { fetchRoute } from '../../api/transport.ts'
import { aria, IconButton } from '../../ui/controls.tsx'
import { download } from '../../ui/download.ts'
import { DOWNLOAD } from '../../ui/icons.ts'
import { createVirtualList } from '../../ui/virtual-list.ts'
import { formatProbability } from './probability.ts'
import { destinationOf } from './status-line.tsx'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

const ROW_HEIGHT = 28
/** Deeper rows would leave no room for their text. */
const MAX_INDENT = 8

const oneLine = (text: string): string => text.replaceAll('\n', '↵')

export const nodeLabel = ({ run, sample }: NodeId, sampleCount: number): string =>
  sampleCount > 1 ? `${run}${'abcdefghijklmnopqrstuvwxyz'[sample] ?? `.${sample + 1}`}` : String(run)

function NodeDetails(props: { row: TreeRow }): JSX.Element {
  const settings = () => props.row.summary.settings
  const numbers = () =>
    (['maxTokens', 'temperature', 'topP', 'candidates'] as const)
      .filter((name) => settings()[name] !== undefined)
      .map((name) => `${t(name)}\u00a0${settings()[name]}`)
  const stops = () =>
    settings().stops?.length
      ? [
          `${t('stops')} ${settings()
            .stops!.map((stop) => `“${formatStop(stop)}”`)
            .join(' ')}`,
        ]
      : []
  return (
    <p class="pl-node-details">
      <strong>{t('runNumber', { number: nodeLabel(props.row, props.row.summary.samples.length) })}</strong>{' '}
      {destinationOf(props.row.summary)}
      <br />
      {[...numbers(), ...stops(), ...(props.row.summary.fillsMiddle ? [t('filledMiddle')] : [])].join(' · ')}
    </p>
  )
}

/** Every sample of every run. The arrows walk it without touching the document; Enter or a click chooses a node. */
export function BranchTree(props: {
  workbench: Workbench
  current: NodeId | undefined
  onChoose(node: NodeId): void
}): JSX.Element {
  const { runs, sessionId, attempt } = props.workbench
  const rows = createMemo(() => treeRows(runs.all()))
  const currentRow = createMemo(() => rows().findIndex((row) => isSameNode(row, props.current)))
  const [activeRow, setActiveRow] = createSignal(0)
  const [hoveredRow, setHoveredRow] = createSignal<number>()
  const path = createMemo(() => {
    const above = new Set<number>()
    for (let row = currentRow(); row !== -1; row = rows()[row].parentRow) above.add(row)
    return above
  })
  let scroller!: HTMLDivElement
  const { items, height, virtualizer } = createVirtualList(() => ({
    count: rows().length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  }))

  function activate(row: number): void {
    if (!rows()[row]) return
    setActiveRow(row)
    setHoveredRow(undefined)
    virtualizer.scrollToIndex(row)
  }
  createEffect(currentRow, (row) => {
    // A new row can be scrolled to only after the list has grown.
    const frame = requestAnimationFrame(() => activate(row))
    return () => cancelAnimationFrame(frame)
  })

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows()[activeRow()]
    if (!row) return
    const moves: Record<string, number> = {
      ArrowDown: activeRow() + 1,
      ArrowUp: activeRow() - 1,
      ArrowLeft: row.parentRow,
      ArrowRight: row.firstChildRow,
      Home: 0,
      End: rows().length - 1,
    }
    if (event.key in moves) activate(moves[event.key])
    else if (event.key === 'Enter' || event.key === ' ') props.onChoose(row)
    else return
    event.preventDefault()
  }

  function Row(rowProps: { row: TreeRow; index: number }): JSX.Element {
    const facts = () => runs.summary(rowProps.row.run)?.samples[rowProps.row.sample]
    return (
      <div
        class="pl-node"
        role="treeitem"
        id={`pl-node-${rowProps.index}`}
        aria-level={Math.max(1, rowProps.row.depth + 1)}
        aria-selected={aria(rowProps.index === currentRow())}
        data-active={rowProps.index === activeRow() ? '' : undefined}
        data-on-path={path().has(rowProps.index) ? '' : undefined}
        data-branch={rowProps.row.startsBranch ? '' : undefined}
        data-end={facts()?.end}
        style={{ top: `${rowProps.index * ROW_HEIGHT}px`, '--depth': Math.min(rowProps.row.depth, MAX_INDENT) }}
        onClick={() => props.onChoose(rowProps.row)}
        onMouseMove={() => setHoveredRow(rowProps.index)}
      >
        <b>{nodeLabel(rowProps.row, rowProps.row.summary.samples.length)}</b>
        <bdi>
          <span>{oneLine(rowProps.row.summary.lead)}</span>
          {oneLine(facts()?.preview || ` ${t(`end.${facts()?.end ?? 'streaming'}`)}`)}
        </bdi>
        <small title={t('meanProbability')}>
          {facts()?.meanLogprob === undefined ? '' : formatProbability(Math.exp(facts()!.meanLogprob!))}
        </small>
      </div>
    )
  }

  const exportTree = async () =>
    download(
      `dsh-playground-${sessionId}.json`,
      'application/json',
      await (await fetchRoute(treeRoute, { sessionId })).blob(),
    )

  return (
    <section class="pl-branches">
      <header>
        <h3>{t('branches')}</h3>
        <IconButton
          label={t('exportTree')}
          path={DOWNLOAD}
          disabled={rows().length === 0}
          onClick={() => attempt(exportTree)}
        />
      </header>
      <Show when={rows().length === 0}>
        <p class="pl-node-details">{t('noBranches')}</p>
      </Show>
      <div
        ref={scroller}
        class="pl-tree"
        role={rows().length > 0 ? 'tree' : undefined}
        tabindex={rows().length > 0 ? 0 : undefined}
        aria-label={rows().length > 0 ? t('branches') : undefined}
        aria-activedescendant={
          items().some(({ index }) => index === activeRow()) ? `pl-node-${activeRow()}` : undefined
        }
        onKeyDown={onKeyDown}
        onMouseLeave={() => setHoveredRow(undefined)}
      >
        <div style={{ height: `${height()}px` }}>
          <For each={items().map(({ index }) => index)}>
            {(index) => <Show when={rows()[index]}>{(row) => <Row row={row()} index={index} />}</Show>}
          </For>
        </div>
      </div>
      <Show when={rows()[hoveredRow() ?? activeRow()]}>{(row) => <NodeDetails row={row()} />}</Show>
    </section>
  )
}
