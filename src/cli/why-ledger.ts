// Keeps the calls of a search that ended early, so that `why --resume` need not pay for them again.
import { createHash } from 'node:crypto'
import { mkdir, readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as v from 'valibot'
import type { Target } from '../core/endpoint/target.ts'
import { errorMessage } from '../core/error-message.ts'
import { wireRequest } from '../core/trial/editable.ts'
import { SearchLedger, type Study } from '../core/trial/why/study.ts'
import { dshHome } from './home.ts'
import { saveFile } from './save-file.ts'

const FORMAT = 1
const StoredLedger = v.object({ format: v.literal(FORMAT), ledger: SearchLedger })

/** Results hold only for one request, cut into the same pieces, with one outcome, at one host. */
export function ledgerPath({ request, outcome, pieces }: Study, { baseUrl }: Target): string {
  const digest = createHash('sha256').update(JSON.stringify([wireRequest(request), outcome, pieces, baseUrl]))
  return join(dshHome(), 'promptlab', 'why-unfinished', `${digest.digest('hex').slice(0, 32)}.json`)
}

export async function readLedger(path: string): Promise<SearchLedger | undefined> {
  try {
    return v.parse(StoredLedger, JSON.parse(await readFile(path, 'utf8'))).ledger
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    const isDamaged = v.isValiError(error) || error instanceof SyntaxError
    const cause = isDamaged ? 'It is damaged, or from a later release' : errorMessage(error)
    throw new Error(`Cannot read the unfinished search in ${path}. ${cause}. Move that file away.`, { cause: error })
  }
}

export async function writeLedger(path: string, ledger: SearchLedger): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await saveFile(path, JSON.stringify({ format: FORMAT, ledger }))
}

export const removeLedger = (path: string): Promise<void> => rm(path, { force: true })
