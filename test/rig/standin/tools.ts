// Mirrors core/tools/src/index.ts and core/agent-loop/src/tool-calls.ts.
import { late } from './generation.ts'
import { Service, scopeOf } from './installed.ts'
import { ScopedList } from './scoped.ts'
import { createMessage, textBlocks } from './values.ts'

const RUN_CODE = { name: 'run_code', description: 'Run a program.', parameters: { type: 'object' } }

class Tools extends Service {
  definitions = new ScopedList()
  restrictions = new ScopedList()
  guards = new ScopedList()
  presentations = new ScopedList()

  constructor(ctx) {
    super(ctx, 'tools')
    if (process.env.DSH_TOOLS_MODE === 'code') this.presentations.add(ctx, 'ptc')
  }

  register(definition) {
    return this.definitions.add(this.ctx, definition)
  }

  restrict(filter) {
    if (scopeOf(this.ctx) === undefined) throw new Error('tools.restrict() needs a scoped context')
    return this.restrictions.add(this.ctx, filter)
  }

  guard(check) {
    return this.guards.add(this.ctx, check)
  }

  /** No restriction hides `run_code`. */
  offeredTo(agent) {
    if (this.presentations.visibleTo(agent).at(-1) === 'ptc') return [RUN_CODE]
    const filters = this.restrictions.visibleTo(agent)
    const passes = (name) =>
      filters.every(({ allow, deny }) => (allow?.includes(name) ?? true) && !deny?.includes(name))
    return this.definitions.visibleTo(agent).filter(({ name }) => passes(name))
  }

  async runCall(agent, position, { id: callId, name, arguments: args }, signal) {
    const call = agent.session.append('tool/call', { ...position, callId, name, arguments: args })
    const tool = this.offeredTo(agent).find((offered) => offered.name === name)
    const execution = { name, callId, agent, signal }
    const refusal = tool
      ? this.guards.visibleTo(agent).find((check) => check(execution))?.(execution)
      : `unknown tool "${name}"`
    const text = refusal ?? String(await tool.execute(JSON.parse(args), execution))
    const outcome = { toolCallId: callId, isError: refusal !== undefined }
    const message = createMessage('tool', textBlocks(text), { kind: 'tool', callId }, outcome)
    agent.session.append('tool/result', { ...position, message }, { surfaceOp: 'append', sourceEventSeqs: [call.seq] })
  }
}

class MidTools extends Tools {
  presentAs(mode) {
    return this.presentations.add(this.ctx, mode)
  }
}

/** Guide v0.2.3-alpha.2/tool-registry-roots: on Late a row selects the presentation, not a method. */
export const toolsService = late ? Tools : MidTools
