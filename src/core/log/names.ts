const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/

/** Whether dsh would take a file of this name for a session's log. */
export const isLogName = (name: string): boolean => LOG_NAME.test(name)

/**
 * The log file with the highest format number. To continue an old session, dsh writes a newer file beside the old one.
 */
export function newestLog(names: string[]): string | undefined {
  const formatOf = (name: string) => Number(LOG_NAME.exec(name)?.[1] ?? 0)
  return names.filter(isLogName).sort((a, b) => formatOf(b) - formatOf(a))[0]
}

/** The name of a session's folder: its id, escaped as dsh does it. */
export const sessionFolderName = (id: string): string =>
  id.replace(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`)
