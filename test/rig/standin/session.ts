// Mirrors core/session/src/{index,surface,types}.ts: format 4, and no `events` member.
import { Service, deepFreeze } from './installed.ts'
import { losslessJson } from './values.ts'

const messageOf = (event) => (event.type === 'user/message' ? event.data : event.data.message)

export class Session {
  #log = []
  #publish
  #appending = false
  surface = { nodes: [], contentGeneration: 0 }

  constructor(header, seed, publish) {
    this.header = deepFreeze(header)
    this.id = header.id
    this.#publish = publish
    for (const event of seed) this.#accept(deepFreeze(event))
    this.inheritedEventCount = inheritedEventCount(seed)
  }

  get seq() {
    return this.#log.length
  }

  eventAt(seq) {
    return this.#log[seq]
  }

  snapshotEvents(from = 0, to = this.seq) {
    return Object.freeze(this.#log.slice(from, to))
  }

  requestHeader() {
    return this.#log.findLast((event) => event.type === 'request/header')?.data.header
  }

  requestContext() {
    return this.#log.findLast((event) => event.type === 'request/context')?.data
  }

  deriveMessages() {
    return this.surface.nodes
      .map((seq) => messageOf(this.#log[seq]))
      .filter(({ role, content }) => content.length > 0 || role === 'user' || role === 'tool')
  }

  append(type, data, placement = {}) {
    if (this.#appending) throw new Error(`"${type}" was appended while another append was being published`)
    const event = losslessJson({ type, seq: this.seq, time: Date.now(), data, ...placement }, `event "${type}"`)
    // session/session-format-v3-to-v4/src/message-sources.ts
    if (event.surfaceOp && messageOf(event).source.kind === 'plugin') {
      throw new Error('format 4 has no source kind "plugin": each producer names its own')
    }
    this.#accept(event)
    this.#appending = true
    try {
      this.#publish(this, event)
    } finally {
      this.#appending = false
    }
    return event
  }

  #accept(event) {
    const { surfaceOp, seq } = event
    const { nodes } = this.surface
    this.#log.push(event)
    if (surfaceOp === 'append') nodes.push(seq)
    else if (surfaceOp) {
      const start = nodes.indexOf(surfaceOp.startSeq)
      nodes.splice(start, nodes.indexOf(surfaceOp.endSeq) - start + 1, seq)
      this.surface.contentGeneration++
    }
  }
}

export function inheritedEventCount(events) {
  return events.findLast((event) => event.type === 'session/end-seed' && event.data.inherited)?.seq ?? 0
}

/** Mirrors preset/agent-preset-registry/src/session.ts. */
export function presetOf(header, events) {
  return events.findLast((event) => event.type === 'agent-preset/selected')?.data.agentPreset ?? header.agentPreset
}

/** `ctx.sessions`: only the sessions that have an agent. */
export class Sessions extends Service {
  live = new Map()

  constructor(ctx) {
    super(ctx, 'sessions')
  }

  get(id) {
    return this.live.get(id)
  }

  list() {
    return [...this.live.values()]
  }
}
