import { type Accessor, createEffect, createRenderEffect } from 'solid-js'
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

  function onRunning(isRunning: boolean, wasRunning: boolean): void {
    isCountOwed ||= isRunning
    if (isRunning) cycle.restart(true)
    // The turn's automatic suggestion is due even if the user asked for one while it ran.
    else if (wasRunning) cycle.markDue()
  }

  function onCount(turns: number, isRunning: boolean): void {
    const hasGrown = turns > (cycle.knownTurns ?? turns)
    cycle.knownTurns = turns
    if (!hasGrown) return
    // A late count of the turn that has ended looks like the count of a newer, quick turn. So the offer stays and the
    // host is asked again, which is safe because it calls the model only once for a turn.
    if (isCountOwed || isRunning) cycle.markDue()
    else cycle.restart(true)
    isCountOwed = false
  }

  // A render effect runs before the effect below, which must not ask for a cycle that is about to be retired.
  createRenderEffect(
    () => ({ isRunning: session.running(), turns: turnCount(), draft: session.input()?.draft }),
    ({ isRunning, turns, draft }, before) => {
      if (isRunning !== before?.isRunning) onRunning(isRunning, before?.isRunning ?? false)
      // A message that is sent while the session loads may be in the first count already.
      if (before?.draft && !draft && before.turns === undefined) cycle.knownTurns ??= -1
      if (turns !== undefined) onCount(turns, isRunning)
    },
  )
  createEffect(
    () => cycle.isDue() && !cycle.isAsking() && isReady(),
    (shouldAsk) => void (shouldAsk && cycle.offerAutomatically()),
  )
}
