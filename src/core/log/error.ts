export type LogErrorCode = 'empty' | 'not-a-log' | 'encoding' | 'version' | 'damaged' | 'too-large' | 'no-decoder'

/** Why a log cannot be read. The message is fit to show as it is. */
export class LogError extends Error {
  override name = 'LogError'
  readonly code: LogErrorCode

  constructor(code: LogErrorCode, message: string) {
    super(message)
    this.code = code
  }
}

const MAX_LOG_BYTES = 2 ** 30
export const MAX_LINE_BYTES = 2 ** 26

export function checkLogSize(bytes: number): void {
  if (bytes > MAX_LOG_BYTES) throw new LogError('too-large', 'The log is over the limit of 1 GiB unpacked.')
}
