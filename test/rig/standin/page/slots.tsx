// Mirrors client/ui-slots and client/ui-renderer, as docs/subsystems/slots.md describes them.
import { Service } from 'cordis'
import { Component, createContext, useContext } from 'react'
import { createStore, useStore } from './store.ts'

const DECLARED = new Set([
  'conversation.composer',
  'conversation.composer.dock',
  'conversation.input.dock',
  'conversation.input.left',
  'conversation.input.model',
  'conversation.input.overlay',
  'conversation.input.right',
  'conversation.session.header.actions',
  'conversation.session.header.utilities',
  'conversation.view',
  'settings.section',
  'shell.overlay',
])

const registry = createStore([])
let registrations = 0

export class Slots extends Service {
  constructor(ctx) {
    super(ctx, 'slots')
  }

  register(options, View) {
    const { name, id, priority = 0 } = options
    if (!DECLARED.has(name)) throw new Error(`slot "${name}" is not declared`)
    const clashes = (other) => id && other.name === name && other.id === id && other.priority === priority
    if (registry.getSnapshot().some(clashes)) throw new Error(`slot "${name}" already has an entry "${id}"`)
    const entry = { ...options, priority, View, serial: ++registrations }
    return this.ctx.effect(() => {
      registry.set([...registry.getSnapshot(), entry])
      return () => registry.set(registry.getSnapshot().filter((other) => other !== entry))
    })
  }

  inject(name, callback) {
    return DECLARED.has(name) ? this.ctx.effect(callback) : () => {}
  }
}

/** The props that every entry below gets: root ones, and in a conversation the session's. */
export const StandardProps = createContext({})

export const labelOf = ({ label, id }) => (typeof label === 'function' ? label() : (label ?? id))

export function useEntries(slot) {
  return useStore(registry)
    .filter(({ name }) => name === slot)
    .sort((a, b) => a.priority - b.priority || (a.order ?? 0) - (b.order ?? 0))
}

class Boundary extends Component {
  state = { crashed: false }
  static getDerivedStateFromError = () => ({ crashed: true })

  render() {
    return this.state.crashed ? <div data-slot-error /> : this.props.children
  }
}

function Entry({ entry: { View }, owner }) {
  return (
    <Boundary>
      <View {...useContext(StandardProps)} {...owner} />
    </Boundary>
  )
}

/** Guide v0.2.3-alpha.2/list-item-roots gives each entry a parent of its own. */
export function ListOutlet({ name, owner, only }) {
  const entries = useEntries(name).filter(({ id }) => only === undefined || id === only)
  return (
    <div data-slot={name}>
      {entries.map((entry) => (
        <div data-slot-item key={entry.serial}>
          <Entry entry={entry} owner={owner} />
        </div>
      ))}
    </div>
  )
}

/** The first entry whose selector gives something other than null wins. The fallback stays mounted, hidden. */
export function ChainOutlet({ name, owner, children }) {
  const elected = useEntries(name)
    .map((entry) => ({ entry, matched: entry.select(owner) }))
    .find(({ matched }) => matched !== null)
  return (
    <div data-slot={name}>
      <div style={{ display: elected ? 'none' : 'contents' }}>{children}</div>
      {elected && (
        <Entry key={elected.entry.serial} entry={elected.entry} owner={{ ...owner, matched: elected.matched }} />
      )}
    </div>
  )
}
