// On some corrupt frames fzstd never returns. In a worker, it can be ended.
import { LogError } from '../../../src/core/log/error.ts'
import { frameError, type Unpacked, type ZstdFrame } from '../../../src/core/log/zstd.ts'
import { zstdWorkerRoute } from '../../../src/features/theater/routes.ts'
import { routeUrl } from '../../api/transport.ts'
import { t } from './strings.ts'
import type { Order, Report } from './zstd-worker.ts'

/**
 * A worker that reports nothing for four seconds is stuck, as a sound block takes milliseconds. The time is counted in
 * timer ticks, so that a page that was itself busy or asleep does not take the worker for stuck.
 */
const TICK_MS = 250
const MAX_SILENT_TICKS = 16

export async function* unpackInWorker(bytes: Uint8Array, frames: ZstdFrame[]): AsyncGenerator<Unpacked> {
  const worker = new Worker(routeUrl(zstdWorkerRoute, {}))
  let watchdog: ReturnType<typeof setInterval> | undefined
  let silentTicks = 0
  let inbox!: ReadableStreamDefaultController<Report | { kind: 'stalled' }>
  const reports = new ReadableStream<Report | { kind: 'stalled' }>({
    start: (controller) => void (inbox = controller),
  }).getReader()

  worker.onerror = () => inbox.error(new LogError('no-decoder', t('noDecoder')))
  worker.onmessage = ({ data }: MessageEvent<Report>) => {
    silentTicks = 0
    if (data.kind !== 'piece') clearInterval(watchdog)
    inbox.enqueue(data)
  }
  function order(message: Order): void {
    worker.postMessage(message)
    watchdog = setInterval(() => ++silentTicks === MAX_SILENT_TICKS && inbox.enqueue({ kind: 'stalled' }), TICK_MS)
  }

  let reached = 0
  try {
    while (true) {
      const report = (await reports.read()).value!
      switch (report.kind) {
        case 'ready':
          order(bytes)
          break
        case 'paused':
          order('more')
          break
        case 'piece':
          reached = report.piece[1]
          yield report.piece
          break
        case 'stalled':
          throw frameError(frames.find(({ blockEnds }) => blockEnds.at(-1)! > reached) ?? frames[0], 'it never ends')
        case 'failed':
          throw new Error(report.reason)
        case 'done':
          return
      }
    }
  } finally {
    clearInterval(watchdog)
    worker.terminate()
  }
}
