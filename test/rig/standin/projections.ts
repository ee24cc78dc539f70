// Mirrors session/session-projection and the projections that api/session-controller/src/list.ts and others register.
import { presetOf } from './session.ts'

export function projectionValues({ header, events }) {
  const ofType = (wanted) => events.filter(({ type }) => type === wanted)
  const lastPrompt = ofType('user/message').findLast(({ data }) => data.source.kind === 'user')
  return {
    agentPreset: presetOf(header, events),
    title: ofType('session/title').at(-1)?.data.title ?? null,
    sessionListMetadata: { blank: ofType('turn/start').length === 0, lastPromptAt: lastPrompt?.time ?? null },
    sessionStats: { turns: ofType('turn/end').length },
  }
}

export const inject = ['sessionQuery']

export function apply(ctx) {
  const snapshot = ({ id }) => ({ values: projectionValues(ctx.sessionQuery.cut(id)) })
  ctx.provide('sessionProjections', { snapshot, stateOf: (session, key) => snapshot(session).values[key] })
  ctx.provide('sessionProjectionCache', { cachedSnapshot: snapshot })
}
