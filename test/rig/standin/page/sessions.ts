// Mirrors api/session-controller/src/client/sessions/{service,session}.ts. There is no `list.current` and no `open`,
// a row's preset is a projection value, and only the session on display has a binding.
import { createStore, setIfChanged } from './store.ts'

const POLL_MS = 40

export async function call(method, payload, rpcId = crypto.randomUUID()) {
  const response = await fetch(`api/${method}`, { method: 'POST', body: JSON.stringify({ rpcId, payload }) })
  return (await response.json()).result
}

function createBinding(sessionId, ctx) {
  const snapshot = createStore(undefined)
  const faces = new Map()
  const faceOf = (key) => faces.get(key) ?? faces.set(key, createStore(undefined)).get(key)
  const session = {
    getSnapshot: snapshot.getSnapshot,
    subscribe: snapshot.subscribe,
    projections: { faceOf },
    prompt: (content, mode, _signal, requestId) => call('session.prompt', { sessionId, mode, content }, requestId),
    cancel: () => call('session.cancel', { sessionId }),
  }
  function update({ blank, running, projectionValues }) {
    const constant = { sessionId, removed: false, subagent: null, openState: 'open', pendingSubmissions: [] }
    setIfChanged(snapshot, { ...constant, promptError: null, lastAgentError: null, blank, running })
    for (const [key, value] of Object.entries(projectionValues)) setIfChanged(faceOf(key), value)
  }
  return { binding: { sessionId, session, ctx: ctx.extend({ sessionId }) }, update }
}

export async function provideSessions(ctx) {
  const list = createStore(undefined)
  /** The binding on display. */
  const shown = createStore(undefined)
  let updateShown
  let rows = []

  function publish() {
    const shownId = shown.getSnapshot()?.sessionId
    const byId = Object.fromEntries(
      rows.map(({ sessionId: id, projections, ...row }) => {
        const retainedBy = id === shownId ? { mainView: 1 } : {}
        return [id, { id, displayTitle: id, ...row, retainedBy, projectionValues: projections.values }]
      }),
    )
    updateShown?.(byId[shownId])
    setIfChanged(list, { ids: Object.keys(byId), byId, phase: 'ready' })
  }

  async function refresh() {
    rows = (await call('session.list', {})).value.items
    publish()
  }

  function openSession(sessionId) {
    const { binding, update } = createBinding(sessionId, ctx)
    update(list.getSnapshot().byId[sessionId])
    updateShown = update
    shown.set(binding)
    publish()
  }

  const binding = (id) => (shown.getSnapshot()?.sessionId === id ? shown.getSnapshot() : undefined)
  ctx.provide('sessions', { list, binding })
  ctx.provide('uiWorkspace', { openSession })
  const poll = () => refresh().finally(() => setTimeout(poll, POLL_MS))
  await poll()
  return { list, shown }
}
