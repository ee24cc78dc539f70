import type { Template } from '../core/request/gemini/prompt.ts'
import { configuredTemplate } from '../core/request/gemini/template.ts'
import type { Scope } from './scope.ts'

/**
 * Gemini Mode's configured template. Undefined for a mistake in the `completion` section, which the features that send
 * completions report. A feature that only rebuilds requests then works without it.
 */
export function readTemplate({ config }: Scope): Template | undefined {
  try {
    return configuredTemplate(config('completion'))
  } catch {
    return undefined
  }
}
