// Mirrors client/web/src/boot-client.ts and client/modules: one classic script registers a factory, which gets the
// page's React and whose plugin runs on Cordis. Guide v0.2.3-alpha.2/react-19-client-runtime makes that React 19.
import { Context } from 'cordis'
import * as React from 'react'
import { createRoot } from 'react-dom/client'
import { Conversation } from './conversation.tsx'
import { createInput } from './input.ts'
import { call, provideSessions } from './sessions.ts'
import { ListOutlet, Slots, StandardProps, labelOf, useEntries } from './slots.tsx'
import { createStore, selectorHook, useStore } from './store.ts'

function loadPlugin(src) {
  const { promise, resolve, reject } = Promise.withResolvers()
  function require(name) {
    if (name !== 'react') throw new Error(`the module table has no "${name}"`)
    return React
  }
  window.__ModuleLoader__ = { load: ({ factory }) => resolve(factory(require)) }
  document.head.append(Object.assign(document.createElement('script'), { src, onerror: reject }))
  return promise
}

const ctx = new Context()
const inputs = new Map()
const inputOf = ({ sessionId, session }) =>
  inputs.get(sessionId) ?? inputs.set(sessionId, createInput(session)).get(sessionId)
const { list, shown } = await provideSessions(ctx)
const { presets } = (await call('agentPreset.list', {})).value
const query = new URLSearchParams(location.search)
// As in client/locale/src/client/index.ts, the active language may be any tag.
ctx.provide('locale', createStore({ active: query.get('language') ?? 'en' }))
ctx.provide('conversation', { input: { for: (scope) => inputs.get(scope.sessionId) } })
await ctx.plugin(Slots)
await ctx.plugin(await loadPlugin('plugins/dsh-promptlab/client.js'))

function Settings() {
  const [openId, open] = React.useState()
  const sections = useEntries('settings.section')
  return (
    <nav>
      {sections.map((section) => (
        <button key={section.id} onClick={() => open(section.id)}>
          Settings: {labelOf(section)}
        </button>
      ))}
      {openId && (
        <section className="settings">
          <ListOutlet name="settings.section" only={openId} owner={{ close: () => open(undefined) }} />
        </section>
      )}
    </nav>
  )
}

const rootProps = { useSessions: selectorHook(list) }

function App() {
  const binding = useStore(shown)
  return (
    <StandardProps value={rootProps}>
      <Settings />
      {binding && <Conversation key={binding.sessionId} binding={binding} input={inputOf(binding)} presets={presets} />}
      <div className="overlay">
        <ListOutlet name="shell.overlay" />
      </div>
    </StandardProps>
  )
}

if (query.has('session')) ctx.get('uiWorkspace').openSession(query.get('session'))
createRoot(document.querySelector('#root')).render(<App />)
