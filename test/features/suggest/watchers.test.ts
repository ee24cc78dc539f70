import assert from 'node:assert/strict'
import { registerHooks } from 'node:module'
import { test } from 'uvu'

// Solid's build for Node is not reactive.
registerHooks({
  resolve: (specifier, context, next) => next(specifier, { ...context, conditions: ['browser', 'import'] }),
})
const { createRoot, createSignal, flush } = await import('solid-js')
const { isSending } = await import('../../../client/harness/composer-state.ts')
const { connect } = await import('../../../client/harness/dsh.ts')
const { watchTurns } = await import('../../../client/features/suggest/watch-turns.ts')

function store(value) {
  const listeners = new Set()
  return {
    getSnapshot: () => value,
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
  }
}

/** Watches a session that has had one turn, plays `steps` on it, and gives what the cycle was told to do. */
function play(steps, openState = 'open') {
  const [state, stats] = [store({ openState }), store({ turns: 1 })]
  connect({ sessions: { binding: () => ({ session: { ...state, projections: { faceOf: () => stats } } }) } })
  const [[running, setRunning], [input, setInput], [isDue, setIsDue]] = [false, { draft: '' }, false].map((value) =>
    createSignal(value),
  )
  const told = []
  const cycle = {
    isDue,
    isAsking: () => false,
    markDue: () => setIsDue(true),
    restart: (isDueNow) => (told.push('restart'), setIsDue(isDueNow)),
    offerAutomatically: () => (told.push('ask'), setIsDue(false)),
  }
  const actions = {
    run: () => setRunning(true),
    end: () => setRunning(false),
    count: () => stats.set({ turns: stats.getSnapshot().turns + 1 }),
    send: () => ['Hi', ''].forEach((draft) => flush(() => setInput({ draft }))),
    load: () => state.set({ openState: 'open' }),
  }
  const stop = createRoot((dispose) => (watchTurns({ id: 'a', running, input }, cycle, () => !running()), dispose))
  flush()
  for (const step of steps.split(' ')) flush(actions[step])
  stop()
  return told.join(' ')
}

test('opening a session asks for nothing, even if its cached count was behind', () => {
  assert.equal(play('count load', 'loading'), '')
})

test('a turn is asked for, whenever its count arrives', () => {
  assert.equal(play('run count end'), 'restart ask')
  assert.equal(play('count run end'), 'restart ask restart ask')
  assert.equal(play('count'), 'restart ask')
})

test('a count that arrives after its run retires nothing', () => {
  assert.equal(play('run end count'), 'restart ask ask')
})

test('a quick turn is asked for after a run that was never counted', () => {
  assert.equal(play('run end count count'), 'restart ask ask restart ask')
})

test('a turn that was sent and ended while the session loaded is asked for', () => {
  assert.equal(play('send count load', 'loading'), 'restart ask')
})

test('a draft is being sent in the phases `submitting` and `sending`, and in no other', () => {
  const phases = ['plain', 'claimed', 'adjudicating', 'submitting', 'sending']
  assert.deepEqual(
    phases.filter((phase) => isSending({ phase })),
    ['submitting', 'sending'],
  )
})

test.run()
