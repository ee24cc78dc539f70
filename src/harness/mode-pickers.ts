import type { Context } from './context.ts'

/** The settings on whose change dsh's pickers list the modes again: as dsh 0.2.1 names them, and as earlier ones do. */
const NAMESPACES = ['agent-preset-registry', 'agent-presets']
/** A config edit takes every mode away and brings it back. A picker that is open should not show the gap. */
const SETTLE_MS = 200

interface Emitter {
  emit(event: string, ...args: unknown[]): void
}

let timer: NodeJS.Timeout | undefined

/** Makes every page's mode picker follow, now and when `ctx` is disposed. dsh tells no page that a mode came or went. */
export function keepPickersCurrent(ctx: Context): void {
  const { root } = ctx as Context & { root: Emitter }
  function announce(): void {
    clearTimeout(timer)
    const emit = () => NAMESPACES.forEach((namespace) => root.emit('settings/document-updated', namespace, 0))
    timer = setTimeout(emit, SETTLE_MS).unref()
  }
  announce()
  ctx.effect(() => announce)
}
