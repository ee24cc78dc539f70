// Mirrors api/session-controller/src/{index,commands,agent}.ts. Failures are thrown, and there is no `apiProxy`.
import { randomUUID } from 'node:crypto'
import { Agent } from './agent.ts'
import { late } from './generation.ts'
import { Service } from './installed.ts'
import { notify } from './scoped.ts'
import { Session, presetOf } from './session.ts'
import { codedError, createMessage } from './values.ts'

const endSeed = (events, data) => ({ type: 'session/end-seed', seq: events.length, time: Date.now(), data })

function newHeader(fields) {
  const id = `session-${randomUUID()}`
  return { version: 4, id, createdAt: Date.now(), delegationDepth: 0, isSeeded: false, ...fields }
}

export class SessionController extends Service {
  static inject = ['agentDefaultModel', 'agentPresets', 'agents', 'llm', 'sessions', 'systemPrompt', 'tools']
  resumes = new Map()

  constructor(ctx, storage) {
    super(ctx, 'sessionController')
    this.host = ctx
    this.storage = storage
  }

  async create({ cwd, agentPreset }) {
    const header = newHeader({ cwd, agentPreset: (await this.host.agentPresets.resolve(agentPreset)).id })
    await this.attach(header, [], () => this.storage.create(header, []))
    return { sessionId: header.id, agentPreset: header.agentPreset }
  }

  /** Cuts exactly at `atSeq`. Guide v0.2.1-rc.3/independent-session-forks: a Late fork does not name its parent. */
  async fork({ sessionId, atSeq }) {
    const parent = this.stored(sessionId)
    const cut = atSeq ?? parent.events.findLast(({ type }) => type === 'turn/end').seq
    const prefix = parent.events.slice(0, cut + 1)
    const seed = [...prefix, endSeed(prefix, { inherited: true })]
    const header = newHeader({
      cwd: parent.header.cwd,
      agentPreset: presetOf(parent.header, parent.events),
      isSeeded: true,
      ...(!late && { parentSession: sessionId }),
    })
    await this.attach(header, seed, () => this.storage.create(header, seed))
    return { sessionId: header.id }
  }

  async resolveAgent(sessionId) {
    const agent = this.host.agents.get(sessionId)
    if (agent) return { agent }
    if (!this.resumes.has(sessionId)) {
      const resuming = this.resume(sessionId).finally(() => this.resumes.delete(sessionId))
      this.resumes.set(sessionId, resuming)
    }
    return this.resumes.get(sessionId).then(
      (resumed) => ({ agent: resumed }),
      (error) => ({ error }),
    )
  }

  /** Asks for neither a listed model nor an adapter. A request id that it has seen starts no second turn. */
  prompt(request, signal) {
    signal.throwIfAborted()
    return this.admit(request)
  }

  async admit({ requestId, sessionId, content }) {
    if (!content.some((part) => part.type !== 'text' || part.text.trim())) {
      throw codedError('gateway/bad-request', 'prompt content must include non-whitespace text or an attachment')
    }
    const agent = await this.agentOf(sessionId)
    const known = agent.session.snapshotEvents().some(({ data }) => data.inserted?.[0]?.source.rpcId === requestId)
    if (!known) agent.followup(createMessage('user', content, { kind: 'user', rpcId: requestId }))
    return { accepted: true }
  }

  cancel({ sessionId }) {
    const agent = this.host.agents.get(sessionId)
    if (!agent) throw codedError('session/not-found', `session "${sessionId}" is not attached`)
    agent.cancel({ kind: 'user' })
    return { accepted: true }
  }

  /** Only a listed model can be picked, and picking it also makes it the default. */
  async selectModel({ sessionId, ...selection }) {
    const agent = await this.agentOf(sessionId)
    const listed = await this.host.llm.listModels(selection.provider)
    if (!listed.some(({ id }) => id === selection.model)) throw codedError('session/model-unavailable', 'not listed')
    agent.choice.select(selection)
    await this.host.agentDefaultModel.saveSelection(selection)
    return { selected: selection }
  }

  async agentOf(sessionId) {
    const { agent, error } = await this.resolveAgent(sessionId)
    if (error) throw error
    return agent
  }

  stored(sessionId) {
    const log = this.storage.read(sessionId)
    if (!log) throw codedError('session/not-found', `session "${sessionId}" not found`)
    return log
  }

  /** The marker of a resume is in the log before anyone listens: no `session/event` tells of it. */
  async resume(sessionId) {
    const { header, events } = this.stored(sessionId)
    const marker = endSeed(events, {})
    return this.attach(header, [...events, marker], () => this.storage.append(header, marker)).catch((error) => {
      throw codedError('gateway/internal', `resume failed for session "${sessionId}": ${error}`)
    })
  }

  async attach(header, seed, persist) {
    const { host, storage } = this
    const session = new Session(header, seed, (_, event) => {
      storage.append(header, event)
      notify(host, agent, 'session/event', session, event)
    })
    const agent = new Agent(host, session, host.agentDefaultModel.currentSelection())
    await host.agentPresets.mount(agent.ctx, presetOf(header, seed))
    persist()
    host.sessions.live.set(session.id, session)
    host.agents.live.set(session.id, agent)
    notify(host, agent, 'session/created', session)
    agent.emit('agent/created')
    return agent
  }
}
