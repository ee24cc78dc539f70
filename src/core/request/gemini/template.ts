import type { CompletionConfig } from '../../../config.ts'
import { parseStops } from '../../endpoint/stops.ts'
import shippedPrefix from './prefix.md'
import type { Template } from './prompt.ts'

export function configuredTemplate({ geminiPrefix, geminiPostfix }: CompletionConfig): Template {
  // Single-quoted YAML leaves `\n` as two characters. A postfix with a real line feed is taken as it is.
  const [postfix = ''] = geminiPostfix.includes('\n') ? [geminiPostfix] : parseStops([geminiPostfix])
  // Git may check the file out with CRLF.
  return { prefix: geminiPrefix ?? shippedPrefix.replaceAll('\r\n', '\n'), postfix }
}
