// One file for each search. It holds the results of the calls, from which the search can be retraced, and no request.
import { createHash } from 'node:crypto'
import * as v from 'valibot'
import type { NamedOutcome } from '../../../core/trial/outcome.ts'
import { SearchLedger, type Study } from '../../../core/trial/why/study.ts'
import type { FileStore } from '../../../harness/files.ts'
import type { Scope } from '../../../harness/scope.ts'
import type { AttemptPlace } from '../routes.ts'
import { openAttemptStore, rerunKey, StoredOutcome } from '../store.ts'

const StoredSearch = v.object({
  format: v.literal(1),
  startedAt: v.number(),
  seenIn: v.optional(v.string()),
  outcome: StoredOutcome,
  host: v.string(),
  /** A digest of the pieces that the ledger's numbers refer to. */
  pieces: v.string(),
  ledger: SearchLedger,
  /** Why it ended early. It reads `stopped` while the search runs, which is true of one that dsh's end cuts short. */
  halted: v.optional(v.picklist(['stopped', 'cap', 'failed'])),
})
export type StoredSearch = v.InferOutput<typeof StoredSearch>
export type SearchStore = FileStore<StoredSearch>

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)

export const piecesDigest = ({ pieces }: Study): string => digestOf(pieces)

export const searchKey = (place: AttemptPlace, outcome: NamedOutcome): string =>
  rerunKey({ ...place, id: digestOf(Object.entries(outcome).toSorted()) })

export const openSearchStore = (scope: Scope): SearchStore => openAttemptStore(scope, 'searches', StoredSearch)
