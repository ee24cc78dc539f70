import type { Metric } from './routes.ts'

export interface MetricsSummary {
  calls: number
  /** Median time to a suggestion, in milliseconds. */
  latency?: number
  inputTokens: number
  outputTokens: number
}

export function summarizeMetrics(metrics: readonly Metric[]): MetricsSummary {
  const latencies = metrics.flatMap(({ times }) => times.suggestion ?? []).sort((a, b) => a - b)
  const summary = { calls: metrics.length, latency: latencies[latencies.length >> 1], inputTokens: 0, outputTokens: 0 }
  for (const { usage } of metrics) {
    if (!usage) continue
    // dsh counts cached input apart.
    summary.inputTokens += usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
    summary.outputTokens += usage.outputTokens
  }
  return summary
}
