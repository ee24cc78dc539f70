// Runs a trial in a terminal: with progress, and with a Ctrl+C that keeps what has come.
import type { WireRequest } from '../core/endpoint/fetch-answer.ts'
import { runTrial, type TrialResult } from '../core/trial/run-trial.ts'
import { Sampler, type Sender } from '../core/trial/sampler.ts'

/** What a shell reports for a command that Ctrl+C ended. */
export const INTERRUPTED = 130

/** Aborts at the first Ctrl+C. A second one ends the process as usual. */
export function interruptSignal(): AbortSignal {
  const interrupted = new AbortController()
  process.once('SIGINT', () => interrupted.abort())
  return interrupted.signal
}

/** Replaces the line of progress, which only a terminal gets. An empty text clears it. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}

export interface TrialOrder {
  send: Sender<WireRequest>
  requests: WireRequest[]
  /** For each request. */
  calls: number
  maxCalls: number
  signal: AbortSignal
}

/** `sent` counts every call, with retries. */
export async function runWithProgress(order: TrialOrder): Promise<TrialResult & { sent: number }> {
  const { send, requests, calls, maxCalls, signal } = order
  const sampler = new Sampler(send, { maxCalls, signal })
  let ended = 0
  const show = () => showProgress(`${ended} of ${calls * requests.length} calls. Ctrl+C stops and shows what has come.`)
  show()
  const result = await runTrial(sampler, requests, calls, {
    onSettled(_call, sample) {
      if (sample) ended++
      show()
    },
  })
  showProgress('')
  return { ...result, sent: sampler.sent }
}
