import { type Accessor, createComputed, createEffect, on, untrack } from 'solid-js'
import { watchTurnCount } from '../../harness/composer-state.ts'
import type { Session } from '../../harness/session.ts'
import type { Cycle } from './cycle.ts'

/**
 * Starts a new cycle with each turn, and asks for its suggestion once `isReady`. The turn count reveals a turn that was
 * too quick to be seen running, or that ran while another session was shown. The host knows how the turn ended.
 */
export function watchTurns(session: Session, cycle: Cycle, isReady: Accessor<boolean>): void {
  const turnCount = watchTurnCount(session.id)
  // The count travels on another socket than `running`, and may arrive after the run that it counts has ended.
  let isCountOwed = false

  createComputed(
    on(session.running, (isRunning, wasRunning) => {
      isCountOwed ||= isRunning
      if (isRunning) cycle.restart(true)
      // An explicit request made in mid-turn does not stand for the turn's own.
      else if (wasRunning) cycle.markDue()
    }),
  )
  createComputed(
    on(turnCount, (turns) => {
      if (turns === undefined) return
      const hasGrown = turns > (cycle.knownTurns ?? turns)
      cycle.knownTurns = turns
      if (!hasGrown) return
      // An owed count cannot be told from that of a newer, quick turn, so the host is asked: it calls once for a turn.
      if (isCountOwed || session.running()) cycle.markDue()
      else cycle.restart(true)
      isCountOwed = false
    }),
  )
  // A message that is sent while the session loads may be in the first count already.
  createComputed(
    on(
      () => session.input()?.draft,
      (draft, before) => before && !draft && turnCount() === undefined && (cycle.knownTurns ??= -1),
    ),
  )
  createEffect(() => {
    if (cycle.isDue() && !cycle.isAsking() && isReady()) void untrack(cycle.offerAutomatically)
  })
}
