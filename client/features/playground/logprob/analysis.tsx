import type { JSX } from '@solidjs/web'
import { createMemo, createSignal } from 'solid-js'
import type { NodeId } from '../../../../src/core/request/playground/spans.ts'
import type { TokenTable } from '../../../../src/core/tokens/table.ts'
import { leastCertainFirst, positionsCsv, positionsJson } from '../../../../src/features/playground/positions.ts'
import type { RunSummary } from '../../../../src/features/playground/routes.ts'
import { Button } from '../../../ui/controls.tsx'
import { download } from '../../../ui/download.ts'
import { nodeLabel } from '../branch-tree.tsx'
import { t } from '../strings.ts'
import { choiceAt, type TokenChoice } from '../workbench/actions.ts'
import { extendSeries, Plot, type Series } from './plot.tsx'
import { PositionsGrid } from './positions-grid.tsx'

interface AnalysisProps {
  node: NodeId
  summary: RunSummary
  table: TokenTable
  /** The table grows in place, so its size comes as a signal. */
  count: number
  onBranch(choice: TokenChoice): void
}

/** One sample's positions, with their plot, perplexity and exports. */
export function Analysis(props: AnalysisProps): JSX.Element {
  const [chosen, setPosition] = createSignal(0)
  // A retry can replace the sample with a shorter one.
  const position = createMemo(() => Math.min(chosen(), props.count - 1))
  const moveTo = (next: number) => setPosition(Math.max(0, Math.min(props.count - 1, next)))
  const known = createMemo((): Series => (props.table, { surprisal: [], entropy: [] }))
  const series = createMemo(() => (props.count, extendSeries(known(), props.table)))
  const perplexity = createMemo(() => Math.exp(-props.table.meanLogprob(0, props.count)))
  const label = () => nodeLabel(props.node, props.summary.samples.length)
  let jumpedTo: number | undefined

  /** Each press goes on to the next least certain position. */
  function jumpToLeastCertain(): void {
    const order = leastCertainFirst(props.table)
    jumpedTo = order[(jumpedTo === position() ? order.indexOf(jumpedTo) + 1 : 0) % order.length]
    moveTo(jumpedTo)
  }

  function exportJson(): void {
    const { settings, host } = props.summary
    const { run, sample } = props.node
    const value = {
      format: 1,
      run,
      sample,
      host,
      settings,
      text: props.table.text,
      perplexity: perplexity(),
      positions: positionsJson(props.table),
    }
    download(`dsh-logprobs-${label()}.json`, 'application/json', JSON.stringify(value))
  }

  return (
    <>
      <div class="pl-toolbar pl-analysis-bar">
        <strong>{t('runNumber', { number: label() })}</strong>
        <span class="pl-chip">
          {t('perplexity', { value: Number.isNaN(perplexity()) ? '–' : perplexity().toFixed(2) })}
        </span>
        <Button
          variant="outline"
          title={t('leastCertainHint')}
          disabled={Number.isNaN(perplexity())}
          onClick={jumpToLeastCertain}
        >
          {t('leastCertain')}
        </Button>
        <span class="pl-spacer" />
        <Button onClick={() => download(`dsh-logprobs-${label()}.csv`, 'text/csv', positionsCsv(props.table))}>
          {t('exportCsv')}
        </Button>
        <Button onClick={exportJson}>{t('exportJson')}</Button>
      </div>
      <Plot series={series()} position={position()} onPick={moveTo} />
      <PositionsGrid
        table={props.table}
        count={props.count}
        // The sampled token may come on top of those asked for, and the leftover has a bar too.
        bars={(props.summary.settings.candidates ?? 20) + 2}
        position={position()}
        onMove={moveTo}
        onChoose={(index, candidate) => props.onBranch(choiceAt(props.node, props.table, index, candidate))}
      />
    </>
  )
}
