// The entry point `dsh-promptlab/mode`: the row that each of our presets holds.
import { MODES } from './features/index.ts'
import type { Context } from './harness/context.ts'

export const name = 'dsh-promptlab/mode'

export function apply(ctx: Context, config?: { mode?: string }): void {
  const mode = MODES.find(({ id }) => id === config?.mode)
  if (!mode) throw new Error(`${name} needs config.mode, one of ${MODES.map(({ id }) => id).join(', ')}.`)
  mode.mountRow(ctx)
}
