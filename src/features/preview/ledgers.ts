import type { SessionLog } from '../../core/log/index.ts'
import { attemptsOf } from '../../core/request/attempts.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { Ledger } from '../../core/usage/ledger.ts'
import { inSlices } from '../../harness/slices.ts'

/** Gives a log's ledger, with every attempt that has ended. A ledger is kept with its log, and only the new is added. */
export function createLedgers(template: Template | undefined): (log: SessionLog) => Promise<Ledger> {
  const ledgers = new WeakMap<SessionLog, Ledger>()
  return async (log) => {
    const attempts = attemptsOf(log)
    const ended = attempts.length - Number(attempts.at(-1)?.outcome === 'streaming')
    const kept = ledgers.get(log)
    // An attempt that left no entry is inferred from the events around it, and a later event can undo that.
    const isCurrent = kept?.attempts.every(({ seq }, at) => attempts[at]?.seq === seq)
    const ledger = kept && isCurrent ? kept : new Ledger(log, template)
    ledgers.set(log, ledger)
    await inSlices(ledger.attempts.length, ended, (position) => {
      // Another request may have added it between two slices.
      if (position === ledger.attempts.length) ledger.add(attempts[position])
    })
    return ledger
  }
}
