// The calls that tests steer a stand-in with. They keep the pinned release's names and envelope, so that one driver
// serves all three generations; newer dsh has its own wire for them, which a bundle never uses.
import { projectionValues } from './projections.ts'
import { createMessage, textBlocks } from './values.ts'

export const inject = ['agentPresets', 'agents', 'connection', 'sessionController', 'sessionQuery']

/** Mirrors the rows of api/session-controller/src/list.ts: the preset is a projection value, not a field. */
async function listSessions({ sessionQuery, agents }) {
  const items = (await sessionQuery.listSessions()).map(({ header }) => {
    const values = projectionValues(sessionQuery.cut(header.id))
    return {
      sessionId: header.id,
      cwd: header.cwd,
      running: agents.get(header.id)?.status === 'running',
      blank: values.sessionListMetadata.blank,
      projections: { values },
    }
  })
  return { items }
}

/** Puts one summary in the place of everything but the system prompt, as compaction/compaction-basic does. */
function compact({ session }) {
  const shadowed = session.surface.nodes.filter((seq) => session.eventAt(seq).type !== 'system/message')
  const summary = createMessage('user', textBlocks('Summary of the conversation.'), { kind: 'compact-checkpoint' })
  const surfaceOp = { op: 'replace', startSeq: shadowed[0], endSeq: shadowed.at(-1) }
  session.append('user/message', summary, { surfaceOp, sourceEventSeqs: shadowed })
}

export function apply(ctx) {
  const { agentPresets, connection, sessionController: sessions, sessionQuery } = ctx
  const methods = {
    'agentPreset.list': async () => ({ presets: await agentPresets.list() }),
    'agentPreset.select': async ({ sessionId, agentPreset }) =>
      agentPresets.select(await sessions.agentOf(sessionId), agentPreset),
    'session.cancel': (payload) => sessions.cancel(payload),
    'session.create': ({ workspaceId, agentPreset }) => sessions.create({ cwd: workspaceId, agentPreset }),
    'session.fork': (payload) => sessions.fork(payload),
    'session.history': ({ sessionId }) => ({ events: sessionQuery.cut(sessionId).events.map((event) => ({ event })) }),
    'session.list': () => listSessions(ctx),
    'session.prompt': (payload, { rpcId, signal }) => sessions.prompt({ ...payload, requestId: rpcId }, signal),
    'session.selectModel': (payload) => sessions.selectModel(payload),
    'settings.update': () => ({}),
    'workspace.create': ({ path }) => ({ workspace: { workspaceId: path } }),
    'standin.compact': async ({ sessionId }) => compact(await sessions.agentOf(sessionId)),
    'standin.held': () => ({ leases: sessionQuery.leases.size, responses: connection.openResponses.size }),
  }

  for (const [name, method] of Object.entries(methods)) {
    async function fetch(request) {
      const { rpcId, payload } = await request.json()
      const result = await Promise.try(method, payload, { rpcId, signal: request.signal }).then(
        (value) => ({ ok: true, value }),
        ({ code, message }) => ({ ok: false, error: { code, message } }),
      )
      return Response.json({ type: 'server-response', rpcId, result })
    }
    connection.fetch.register({ path: `/api/${name}`, methods: ['POST'], requestBody: 'buffered', fetch })
  }
}
