import { setTimeout as sleep } from 'node:timers/promises'
import * as v from 'valibot'
import type { Route } from '../wire/route.ts'
import type { Context } from './context.ts'
import { serve } from './http.ts'

/**
 * How many responses stay open at once. A browser allows six connections to a host across all its pages, and dsh holds
 * one for each page.
 */
const MAX_HELD_FEEDS = 2
/** Changes within this time of each other travel in one line. */
const BATCH_MS = 12

export interface FeedSource<Line> {
  /** The next line that this reader has not had, or `undefined` when it is up to date. */
  next(): Line | undefined
  close(): void
}

/** The query parameter that every feed accepts beside its own input. */
const Holding = v.object({ hold: v.optional(v.picklist(['0', '1']), '1') })

let heldFeeds = 0

/**
 * Serves NDJSON that follows something live. `open` calls `wake` whenever `next` may have a line again.
 * Lines are made only as fast as the reader takes them, so a slow reader costs no memory. Beyond
 * `MAX_HELD_FEEDS`, or with `hold=0`, a response ends once it is up to date, and the page asks again from its cursor.
 */
export function serveFeed<Input extends v.GenericSchema, Line>(
  ctx: Context,
  route: Route<Input, Line>,
  open: (input: v.InferOutput<Input>, wake: () => void) => Promise<FeedSource<Line>>,
): void {
  const unmounted = new AbortController()
  ctx.effect(() => () => unmounted.abort())

  serve(ctx, { ...route, input: v.intersect([route.input, Holding]) }, async (input, left) => {
    let woken = Promise.withResolvers<void>()
    const source = await open(input, () => woken.resolve())
    const isHeld = (input as v.InferOutput<typeof Holding>).hold === '1' && heldFeeds < MAX_HELD_FEEDS
    if (isHeld) heldFeeds++
    let isOpen = true
    const signals = [left, unmounted.signal]

    function close(): void {
      if (!isOpen) return
      isOpen = false
      if (isHeld) heldFeeds--
      for (const signal of signals) signal.removeEventListener('abort', close)
      source.close()
      woken.resolve()
    }
    for (const signal of signals) signal.addEventListener('abort', close)
    if (signals.some((signal) => signal.aborted)) close()

    async function* lines(): AsyncGenerator<Uint8Array> {
      try {
        while (isOpen) {
          woken = Promise.withResolvers()
          const line = source.next()
          if (line !== undefined) yield Buffer.from(`${JSON.stringify(line)}\n`)
          else if (isHeld) await woken.promise.then(() => sleep(BATCH_MS))
          else return
        }
      } finally {
        close()
      }
    }

    const iterator = lines()
    const body = new ReadableStream<Uint8Array>({
      // A blank line, so that the headers leave at once even when there is nothing to tell yet.
      start: (controller) => controller.enqueue(Buffer.from('\n')),
      pull: async (controller) => {
        const { done, value } = await iterator.next()
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: close,
    })
    return new Response(body, { headers: { 'content-type': 'application/x-ndjson' } })
  })
}
