// Mirrors the turn loop of core/agent-loop/src/agent.ts and the next-turn queue of its inbox.ts.
import { late } from './generation.ts'
import { LlmError, Service, createScope, scopeTarget } from './installed.ts'
import { installModelChoice } from './model-choice.ts'
import { notify } from './scoped.ts'
import { runStep } from './step.ts'
import { createMessage, textBlocks } from './values.ts'

export class Agent {
  status = 'idle'
  inbox = { nextTurn: [], nextStep: [] }
  attempts = 0
  streamRevision = 0
  headerLogged = false
  #abort

  constructor(host, session, options) {
    Object.assign(this, { host, session, options, id: session.id })
    this.ctx = createScope(host, this).ctx
    this.choice = installModelChoice(this)
  }

  emit(name, payload) {
    notify(this.host, this, name, { ...payload, agent: this })
  }

  waterfall(name, payload, innermost) {
    return this.host.waterfall(scopeTarget({}, this), name, { ...payload, agent: this }, async () => innermost)
  }

  followup(message) {
    const splice = { target: 'next-turn', start: this.inbox.nextTurn.length, inserted: [message] }
    this.inbox.nextTurn.push(...this.session.append('agent/inbox/spliced', splice).data.inserted)
    if (this.status === 'idle') void this.#drive()
  }

  cancel(cause) {
    this.#abort?.abort(cause)
  }

  #setStatus(status) {
    this.status = status
    this.emit('agent/status', { status })
  }

  /** Queued turns run back to back, with no status event between them. */
  async #drive() {
    this.#setStatus('running')
    while (this.inbox.nextTurn.length > 0) {
      const { signal } = (this.#abort = new AbortController())
      const turn = this.session.snapshotEvents().filter(({ type }) => type === 'turn/start').length + 1
      this.session.append('turn/start', { turn })
      const reason = await this.#runSteps(turn, signal).catch((error) => {
        if (signal.aborted) return { kind: 'aborted', reason: { kind: signal.reason.kind } }
        const failure = error instanceof LlmError ? error.failure : { message: error.message, code: 'UNKNOWN' }
        return { kind: 'error', error: failure }
      })
      this.session.append('turn/end', { turn, reason })
    }
    this.#setStatus('idle')
  }

  async #runSteps(turn, signal) {
    for (let step = 1; ; step++) {
      const position = { turn, step }
      const decision = await this.#preStep(step === 1 ? [this.#claim(turn)] : [], position, signal)
      signal.throwIfAborted()
      if (decision.kind === 'reject') return { kind: 'blocked' }
      this.session.append('step/start', position)
      const ending = await runStep(this, position, decision, signal).finally(() => {
        this.session.append('step/end', position)
      })
      if (ending) return ending
    }
  }

  #claim(turn) {
    const message = this.inbox.nextTurn.shift()
    this.session.append('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    this.emit('agent/inbox/claimed', { message, turn })
    return message
  }

  /** On Late the route is fixed here, before any `agent/pre-step` listener runs. */
  async #preStep(claimed, position, signal) {
    const selection = this.choice.current()
    const offered = this.host.tools
      .offeredTo(this)
      .map(({ name, description, parameters }) => ({ name, description, parameters }))
    const assembly = await this.host.systemPrompt.assemble({ agent: this, scope: this, signal }, offered)
    const payload = { messages: claimed, ...position, signal, ...(late && { modelSelection: selection }) }
    const messages = [...claimed, ...this.#contextMessages(assembly)]
    const decision = await this.waterfall('agent/pre-step', payload, { kind: 'enter', messages })
    return { ...decision, assembly, tools: late ? offered : assembly.tools, selection }
  }

  /** Guide v0.2.1-alpha.1/working-directory: Late states the directory even where runtime context is suppressed. */
  #contextMessages({ runtimeContext }) {
    const text = late ? `${runtimeContext ?? ''} Working directory: ${this.session.header.cwd}`.trim() : runtimeContext
    const present = this.session.deriveMessages().some(({ source }) => source.kind === 'runtime-context')
    return text && !present ? [createMessage('user', textBlocks(text), { kind: 'runtime-context' })] : []
  }
}

/** `ctx.agents`. Mirrors core/agent/src/index.ts. */
export class Agents extends Service {
  live = new Map()

  constructor(ctx) {
    super(ctx, 'agents')
  }

  get(id) {
    return this.live.get(id)
  }

  list() {
    return [...this.live.values()]
  }
}
