import { parseStops } from '../../endpoint/stops.ts'
import type { Template } from './prompt.ts'
import shippedPrefix from './prefix.md'

export function configuredTemplate(config: { geminiPrefix?: string; geminiPostfix: string }): Template {
  const { geminiPrefix, geminiPostfix } = config
  // Single-quoted YAML leaves `\n` as two characters. A postfix with a real line feed is taken as it is.
  const [postfix = ''] = geminiPostfix.includes('\n') ? [geminiPostfix] : parseStops([geminiPostfix])
  // Git may check the file out with CRLF.
  return { prefix: geminiPrefix ?? shippedPrefix.replaceAll('\r\n', '\n'), postfix }
}
