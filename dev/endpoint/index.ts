import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { asksForTitle, chat, title } from './chat-voice.ts'
import { conversationOf } from './conversation.ts'
import { framesOf } from './frames.ts'
import { refusal } from './rules.ts'
import { sendBody, sendStream } from './send.ts'
import type { Recorded, Reply, RequestBody, Scripted } from './types.ts'
import { UsageMeter } from './usage.ts'
import { complete } from './voice.ts'

export type { Recorded, Reply, Scripted, Token } from './types.ts'

export interface Endpoint {
  /** The origin. Chat is at `/chat/completions` and `/v1/messages`; raw completions are under `/beta` (with a key) and `/v1` (without). */
  url: string
  /** Every request so far, refused ones included, in order of arrival. */
  requests: Recorded[]
  /** Queues replies. A request takes the first whose `when` it passes; title requests and refused ones take none. */
  script(...replies: Scripted[]): void
  /** Forgets requests, queued replies and the prefix cache, and seeds the random numbers again. */
  reset(): void
  close(): Promise<void>
}

const ROUTE = /^(?:\/beta|\/v1)?\/(completions|chat\/completions|messages)$/

/** Seeded random numbers (Park and Miller), so that the same requests in the same order get the same answers. */
function seededRandom(): () => number {
  let state = 20_240_229
  return () => (state = (state * 48_271) % 0x7fff_ffff) / 0x7fff_ffff
}

/** A stand-in for DeepSeek's API on 127.0.0.1. It only streams. `paceMs` is the default time between deltas. */
export async function startEndpoint({ port = 0, paceMs = 0 } = {}): Promise<Endpoint> {
  const requests: Recorded[] = []
  let queue: { reply: Scripted; uses: number }[] = []
  let meter = new UsageMeter()
  let random = seededRandom()

  async function replyTo(request: Recorded): Promise<Reply> {
    if (request.kind === 'title') return { ...title(request), paceMs: 0 }
    const next = queue.find(({ reply, uses }) => uses > 0 && (reply.when?.(request) ?? true))
    if (next) next.uses--
    const reply = (typeof next?.reply === 'function' ? await next.reply(request) : next?.reply) ?? {}
    if ((reply.text ?? reply.reasoning ?? reply.toolCalls) !== undefined) return { paceMs, ...reply }
    const voice = request.kind === 'chat' ? chat(request, random) : complete(request.body ?? {}, random)
    return { paceMs, ...voice, ...reply }
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url!.split('?')[0]
    const route = ROUTE.exec(path)
    if (!route || incoming.method !== 'POST') return sendBody(response, { status: 404 })

    const left = new AbortController()
    const done = once(response, 'close').then(() => left.abort())
    const body = (await json(incoming).catch(() => undefined)) as RequestBody | undefined
    const conversation = conversationOf(body)
    const kind = route[1] === 'completions' ? 'completion' : asksForTitle(conversation) ? 'title' : 'chat'
    const { headers } = incoming
    const request: Recorded = { kind, path, headers, body, ...conversation, text: '', closedEarly: false, done }
    requests.push(request)
    let over = false
    left.signal.addEventListener('abort', () => (request.closedEarly = !over))

    try {
      const reply = refusal(request) ?? (await replyTo(request))
      if (reply.delayMs) await setTimeout(reply.delayMs, undefined, { signal: left.signal })
      if (reply.status || reply.body !== undefined) sendBody(response, reply)
      else {
        const outcome = await sendStream(response, framesOf(request, reply, meter), reply, request, left.signal)
        if (outcome === 'cut') response.socket?.end()
        else response.end()
      }
      over = true
    } catch (error) {
      if (!left.signal.aborted) throw error
    }
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      console.error('The fake endpoint failed:', error)
      response.destroy()
    })
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    script(...replies) {
      queue.push(...replies.map((reply) => ({ reply, uses: reply.times ?? 1 })))
    },
    reset() {
      requests.length = 0
      queue = []
      meter = new UsageMeter()
      random = seededRandom()
    },
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
