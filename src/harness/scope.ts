import type { Config } from '../config.ts'
import type { Context } from './context.ts'
import type { Sessions } from './sessions.ts'

/** What a feature is handed when it mounts. */
export interface Scope {
  /** Disposed when the feature fails, is switched off, or its config changes. */
  ctx: Context
  sessions: Sessions
  /** Throws for a mistake in that section, which fails the feature. */
  config<Name extends keyof Config>(section: Name): Config[Name]
  /** Takes the feature down for something found after it mounted. */
  fail(error: unknown): void
}

export function reportFailure(what: string, reason: string): void {
  // Standard error, because dsh's own logger writes to memory only.
  console.error(`dsh-promptlab: ${what} failed. ${reason}`)
}

/** Writes to dsh's own log, which a logger plugin can print. */
export function logInfo(ctx: Context, line: string): void {
  ;(ctx as { logger?: { info(format: string, value: string): void } }).logger?.info('%s', line)
}
