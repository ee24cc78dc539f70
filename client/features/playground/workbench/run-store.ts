import type { Accessor } from 'solid-js'
import type { PackedTokens } from '../../../../src/core/tokens/packed.ts'
import { TokenTable } from '../../../../src/core/tokens/table.ts'
import {
  type RunInput,
  runInputRoute,
  type RunsLine,
  type RunSummary,
  runTokensRoute,
} from '../../../../src/features/playground/routes.ts'
import { call } from '../../../api/transport.ts'
import { createCell } from './cell.ts'

/** How many runs' prompts are kept. A switch of branch needs two: the run that it leaves and the run that it goes to. */
const CACHED_INPUTS = 4

export interface RunStore {
  /** Settled runs, then the one under way. Changes only when a run begins, gains a sample or settles. */
  all: Accessor<RunSummary[]>
  live: Accessor<Extract<RunsLine, { kind: 'live' }> | undefined>
  /** A run's latest summary. For the run under way, it changes with every line of the feed. */
  summary(run: number | undefined): RunSummary | undefined
  lastSettled(): number
  /** A run's samples, tracked. If they are not in the page yet, this starts to fetch them. */
  tables(run: number): TokenTable[] | undefined
  /** False while `tables` still gives what was streamed, and not what the log holds. */
  isFinal(run: number): boolean
  loadTables(run: number): Promise<TokenTable[]>
  input(run: number): Promise<RunInput>
  /** Changes whenever any table does. */
  tablesVersion: Accessor<number>
  receive(line: Exclude<RunsLine, { kind: 'draft' }>): void
}

function unpack(packed: PackedTokens): TokenTable {
  const table = new TokenTable()
  table.appendPacked(packed)
  return table
}

/** A session's runs. Summaries come by the feed; prompts and tokens are fetched only for the runs that are looked at. */
export function createRunStore(sessionId: string, onError: (error: unknown) => void): RunStore {
  const [settled, setSettled] = createCell(new Map<number, RunSummary>())
  const [live, setLive] = createCell<ReturnType<RunStore['live']>>(undefined)
  // The live run's summary without its changes from token to token, which would redraw the whole tree.
  const [liveRun, setLiveRun] = createCell<RunSummary | undefined>(
    undefined,
    (a, b) => a?.run === b?.run && a?.samples.length === b?.samples.length,
  )
  const [tablesVersion, setTablesVersion] = createCell(0)
  const tables = new Map<number, { samples: TokenTable[]; isFinal: boolean }>()
  const inputs = new Map<number, RunInput>()
  const fetches = new Map<number, Promise<void>>()
  /** Runs whose fetch failed are asked for again only once the feed is heard from. */
  const failed = new Set<number>()
  let nextFetch: { runs: number[]; done: Promise<void> } | undefined

  const tablesChanged = () => setTablesVersion(tablesVersion() + 1)

  async function fetchTables(runs: number[]): Promise<void> {
    nextFetch = undefined
    try {
      const answer = await call(runTokensRoute, { sessionId, runs: runs.join(',') })
      runs.forEach((run, index) => tables.set(run, { samples: answer[index].map(unpack), isFinal: true }))
    } catch (error) {
      for (const run of runs) failed.add(run)
      throw error
    } finally {
      for (const run of runs) fetches.delete(run)
    }
    tablesChanged()
  }

  /** All the runs asked for in one task travel in one request. */
  function request(run: number): Promise<void> | undefined {
    if (tables.get(run)?.isFinal || !settled().has(run)) return undefined
    if (!fetches.has(run)) {
      const runs = nextFetch?.runs ?? []
      nextFetch ??= { runs, done: Promise.resolve(runs).then(fetchTables) }
      runs.push(run)
      fetches.set(run, nextFetch.done)
    }
    return fetches.get(run)
  }

  function receive(line: Exclude<RunsLine, { kind: 'draft' }>): void {
    failed.clear()
    if (line.kind === 'settled') {
      if (line.runs.length > 0)
        setSettled(new Map([...settled(), ...line.runs.map((summary) => [summary.run, summary] as const)]))
      if (line.runs.some(({ run }) => run >= (live()?.summary.run ?? 0))) setLive(undefined)
    } else {
      const { run } = line.summary
      if (line.restart) tables.set(run, { samples: line.tokens.map(unpack), isFinal: false })
      else line.tokens.forEach((packed, sample) => tables.get(run)?.samples[sample].appendPacked(packed))
      setLive(line)
    }
    setLiveRun(live()?.summary)
    tablesChanged()
  }

  return {
    all: () => (liveRun() ? [...settled().values(), liveRun()!] : [...settled().values()]),
    live,
    tablesVersion,
    receive,
    summary: (run) => (run === undefined ? undefined : run === liveRun()?.run ? live()?.summary : settled().get(run)),
    lastSettled: () => [...settled().keys()].at(-1) ?? 0,
    isFinal: (run) => tables.get(run)?.isFinal ?? false,
    tables(run) {
      tablesVersion()
      if (!failed.has(run) && !fetches.has(run)) request(run)?.catch(onError)
      return tables.get(run)?.samples
    },
    async loadTables(run) {
      await request(run)
      return tables.get(run)?.samples ?? []
    },
    async input(run) {
      const input = inputs.get(run) ?? (await call(runInputRoute, { sessionId, run: String(run) }))
      inputs.delete(run)
      inputs.set(run, input)
      if (inputs.size > CACHED_INPUTS) inputs.delete(inputs.keys().next().value!)
      return input
    },
  }
}
