// Mirrors `step`, `prepareRequest` and `buildRequest` of core/agent-loop/src/agent.ts, with llm/llm-retry folded in.
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { runAttempt } from './attempt.ts'
import { late } from './generation.ts'
import { LlmError, deepFreeze } from './installed.ts'
import { assertSameRoute } from './model-choice.ts'
import { logSystemPrompt } from './system-messages.ts'

const DEFAULT_RETRY = {
  maxRetries: 5,
  initialDelayMs: 500,
  retryableCodes: ['EMPTY_RESPONSE', 'RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT'],
}

/** The controls of the last request carry over, except those that its adapter filled in. */
function seedConfig({ session, headerLogged }, selection) {
  const { config = {}, adapterDefaults = {} } = (headerLogged && session.requestHeader()) || {}
  const kept = Object.entries(config).filter(([key]) => key !== 'reasoningEffort' && !adapterDefaults[key])
  return deepFreeze({ ...Object.fromEntries(kept), ...selection })
}

async function prepare(agent, position, selection, signal) {
  const seed = seedConfig(agent, selection)
  const config = await agent.waterfall('agent/request', { ...position, signal }, seed)
  if (late) assertSameRoute(selection, config)
  try {
    return await agent.host.llm.prepareCall(config, signal)
  } catch (error) {
    if (error.code !== 'NO_ADAPTER') throw error
    return { config }
  }
}

function logRequest(agent, { config, adapterDefaults = {}, context }, tools) {
  const { session } = agent
  const header = {
    config,
    ...(Object.keys(adapterDefaults).length > 0 && { adapterDefaults }),
    ...(tools.length > 0 && { tools }),
  }
  const previous = session.requestHeader()
  if (!agent.headerLogged) session.append('request/header', { header, reason: previous ? 'resume' : 'initial' })
  else if (!isDeepStrictEqual(previous, header)) session.append('request/header', { header, reason: 'change' })
  agent.headerLogged = true
  const route = { provider: config.provider, model: config.model, ...context }
  if (!isDeepStrictEqual(session.requestContext(), route)) session.append('request/context', route)
  return session.requestHeader()
}

async function backOff(session, position, { failure, retry, policy = DEFAULT_RETRY, signal }) {
  if (retry > policy.maxRetries || !policy.retryableCodes.includes(failure.code)) {
    throw new LlmError(failure.message, failure.code, failure)
  }
  const identity = { ...position, retryId: `${session.id}:${session.seq}`, retry }
  const delayMs = failure.providerRetryAfterMs ?? policy.initialDelayMs * 2 ** (retry - 1)
  session.append('llm/retry', { ...identity, delayMs, failure })
  await sleep(delayMs, undefined, { signal })
  session.append('llm/retry-started', identity)
}

/** Runs one step. Gives the way that the turn ends, or nothing when tool results call for another step. */
export async function runStep(agent, position, { messages, assembly, tools, selection }, signal) {
  const { session, host } = agent
  for (let retry = 1; ; retry++) {
    const prepared = await prepare(agent, position, selection, signal)
    logSystemPrompt(session, position, assembly)
    if (retry === 1) for (const message of messages) session.append('user/message', message, { surfaceOp: 'append' })
    const header = logRequest(agent, prepared, tools)
    const request = Object.freeze({
      ...header.config,
      ...(header.tools && { tools: header.tools }),
      messages: Object.freeze(session.deriveMessages()),
      sessionId: session.id,
      signal,
    })
    const chunks = host.llm.stream(request, prepared.dispatch && prepared)
    const { finish, blocks } = await runAttempt(agent, position, request, chunks)
    if (finish.failure) {
      await backOff(session, position, { failure: finish.failure, retry, policy: prepared.retryPolicy, signal })
      continue
    }
    if (finish.kind === 'max-tokens') return { kind: 'max-tokens' }
    const calls = blocks.filter((block) => block.type === 'tool-call')
    for (const call of calls) await host.tools.runCall(agent, position, call, signal)
    return calls.length > 0 ? undefined : { kind: 'completed' }
  }
}
