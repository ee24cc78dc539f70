import type { NodeId } from '../../core/request/playground/spans.ts'
import type { RunSummary } from './routes.ts'

export interface TreeRow extends NodeId {
  summary: RunSummary
  /** How many branchings lie above the row. A plain chain of runs stays at one depth. */
  depth: number
  /** The row is one of several that go on from the same sample. */
  startsBranch: boolean
  /** Row numbers, or -1. */
  parentRow: number
  firstChildRow: number
}

const keyOf = (node: NodeId | undefined): string => (node ? `${node.run}.${node.sample}` : '')

/** Every sample of every run, depth first. A run whose parent is not among the earlier ones is a root. */
export function treeRows(runs: readonly RunSummary[]): TreeRow[] {
  type Node = NodeId & { summary: RunSummary }
  const children = new Map<string, Node[]>([['', []]])
  for (const summary of runs) {
    const nodes = summary.samples.map((_, sample) => ({ run: summary.run, sample, summary }))
    ;(children.get(keyOf(summary.parent)) ?? children.get('')!).push(...nodes)
    for (const node of nodes) children.set(keyOf(node), [])
  }

  const rows: TreeRow[] = []
  // A stack, since a chain can be thousands of runs deep.
  const stack: TreeRow[] = []
  function visitLater(nodes: Node[], parentRow: number): void {
    const startsBranch = nodes.length > 1
    const depth = (rows[parentRow]?.depth ?? 0) + Number(startsBranch)
    for (const node of nodes.toReversed()) stack.push({ ...node, depth, startsBranch, parentRow, firstChildRow: -1 })
  }
  visitLater(children.get('')!, -1)
  for (let row = stack.pop(); row; row = stack.pop()) {
    const below = children.get(keyOf(row))!
    rows.push(row)
    if (below.length > 0) row.firstChildRow = rows.length
    visitLater(below, rows.length - 1)
  }
  return rows
}
