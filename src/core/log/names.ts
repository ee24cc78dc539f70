const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/

/** Whether dsh would take a file of this name for a session's log. */
export const isLogName = (name: string): boolean => LOG_NAME.test(name)

/** When dsh continues an old session it writes a newer format beside the old file, so the highest one counts. */
export function newestLog(names: string[]): string | undefined {
  const formatOf = (name: string) => Number(LOG_NAME.exec(name)?.[1] ?? 0)
  return names.filter(isLogName).sort((a, b) => formatOf(b) - formatOf(a))[0]
}
