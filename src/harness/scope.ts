import type { Config } from '../config.ts'
import { errorMessage } from '../core/error-message.ts'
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

/** dsh takes its services and our features down within this time of each other. */
const TEARDOWN_MS = 500

/**
 * For the `catch` of work that runs in the background. Such work fails whenever dsh stops or a config edit unmounts the
 * feature under it. That is no fault, so an error is reported only if `ctx` still lives a moment later.
 */
export function backgroundReporter(ctx: Context, what: string): (error: unknown) => void {
  let isMounted = true
  ctx.effect(() => () => (isMounted = false))
  return (error) => void setTimeout(() => isMounted && reportFailure(what, errorMessage(error)), TEARDOWN_MS).unref()
}
