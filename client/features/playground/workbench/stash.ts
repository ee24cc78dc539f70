// Saves that dsh has not taken yet, kept in the browser until it does.
import * as v from 'valibot'
import type { DraftSave } from '../../../../src/features/playground/routes.ts'
import { StoredUnsaved } from '../../../../src/features/playground/stored.ts'

const Stashed = v.pipe(v.string(), v.parseJson(), StoredUnsaved)

const prefixOf = (sessionId: string): string => `dsh-promptlab.unsaved.${sessionId}.`

/** False when the browser's storage is full or switched off. */
export function stash(save: DraftSave): boolean {
  try {
    localStorage.setItem(prefixOf(save.sessionId) + save.writer, JSON.stringify({ format: 1, save }))
    return true
  } catch {
    return false
  }
}

export function unstash({ sessionId, writer }: DraftSave): void {
  localStorage.removeItem(prefixOf(sessionId) + writer)
}

/** Removes another page's save, unless that page is still open and has stashed a newer one since. */
export function unstashIfUnchanged(save: DraftSave): void {
  const text = JSON.stringify(save)
  if (stashedSaves(save.sessionId).some((other) => JSON.stringify(other) === text)) unstash(save)
}

export function stashedSaves(sessionId: string): DraftSave[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefixOf(sessionId)))
    .map((key) => v.safeParse(Stashed, localStorage.getItem(key)))
    .flatMap((result) => (result.success ? [result.output.save] : []))
}
