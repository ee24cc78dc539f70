import { join, sep } from 'node:path'
import { errorMessage } from '../core/error-message.ts'
import { type Context, requireService } from './context.ts'
import type { Scope } from './scope.ts'
import type { EventName, ServiceName } from './services.ts'

export interface PresetRow {
  id: string
  name: string
  config?: unknown
  [option: string]: unknown
}

/** A mode, defined once: the build writes the older releases' preset folder from it, and dsh 0.2.1 is handed it. */
export interface Mode {
  id: string
  /** dsh shows one string to every user, so this and the description hold both languages. */
  name: string
  description: string
  order: number
  /** The older plugin that this mode replaces. It uses the same id, so the error for a clash names it. */
  replaces: string
  /** Stock dsh plugins that the mode mounts beside its own row. */
  rows: PresetRow[]
  /**
   * Sets the mode up in its preset's row. It runs once for all the mode's sessions, and its hooks stay while the
   * feature is off.
   */
  mountRow(ctx: Context): void
}

interface Presets {
  register?(preset: ReturnType<typeof presetOf>): Promise<() => Promise<void>>
  roots: { path: string; trust: 'system' }[]
  list(): Promise<{ id: string; path: string }[]>
  resolve(id: string): Promise<{ broken?: string }>
  defaultId?: string
  composedPreset(agentCtx: Context): string | undefined
}

/** The services that `addMode` needs. */
export const MODE_SERVICES: ServiceName[] = ['agentPresets']

export interface Agent {
  id: string
  ctx: Context
}

export function presetOf({ id, name, description, order, rows }: Mode) {
  const ownRow: PresetRow = { id: 'promptlab-mode', name: 'dsh-promptlab/mode', config: { mode: id } }
  return { id, name, description, order, plugins: [ownRow, ...rows] }
}

export function takenError(mode: Mode, what: string, evidence: string): Error {
  return new Error(
    `Another plugin already provides ${what} (${evidence}). Remove that plugin, most likely ${mode.replaces}, and restart dsh.`,
  )
}

const runtimeService = (modeId: string): ServiceName => `promptlab:${modeId}`

/**
 * The `runtime` that the feature last gave to `addMode`. Undefined while the feature is off, when the mode's sessions
 * must fail.
 */
export const modeRuntime = <Runtime>(ctx: Context, mode: Mode): Runtime | undefined =>
  ctx.get<Runtime>(runtimeService(mode.id))

export const offMessage = (mode: Mode): string =>
  `${mode.name} is off, so nothing was sent. Settings → Prompt Lab says why.`

/**
 * The pending removal of each mode's preset. After a config edit, dsh may mount the new plugin before the old preset is
 * gone, so registering waits for this.
 */
const removals = new Map<string, Promise<void>>()

async function registerPreset(ctx: Context, register: NonNullable<Presets['register']>, mode: Mode): Promise<void> {
  const registered = Promise.resolve(removals.get(mode.id)).then(() => register(presetOf(mode)))
  ctx.effect(() => () => {
    const removal = registered.then((unregister) => unregister()).catch(() => {})
    removals.set(mode.id, removal)
    return removal
  })
  await registered.catch((error: unknown) => {
    const reason = errorMessage(error)
    throw /duplicate|already/i.test(reason) ? takenError(mode, `the mode "${mode.id}"`, reason) : error
  })
}

/**
 * Up to 0.1.5, dsh cannot register a preset. It rescans its list of preset folders on every use, so we add the built
 * folder to that list.
 */
async function pushPresetRoot(ctx: Context, presets: Presets, mode: Mode): Promise<void> {
  const root = { path: join(import.meta.dirname, 'presets', mode.id), trust: 'system' as const }
  ctx.effect(() => {
    presets.roots.push(root)
    return () => presets.roots.splice(presets.roots.indexOf(root), 1)
  })
  const winner = (await presets.list()).find((preset) => preset.id === mode.id)
  if (winner && !winner.path.startsWith(root.path + sep)) throw takenError(mode, `the mode "${mode.id}"`, winner.path)
}

/** The settings on whose change dsh's pickers list the modes again: as dsh 0.2.1 names them, and as earlier ones do. */
const PICKER_NAMESPACES = ['agent-preset-registry', 'agent-presets']
/** A config edit removes every mode and adds it again. Waiting this long keeps an open picker from showing the gap. */
const SETTLE_MS = 200

interface Emitter {
  emit(event: EventName, ...args: unknown[]): void
}

let pickerTimer: NodeJS.Timeout | undefined

/**
 * Makes every page list the modes again, now and when `ctx` is disposed. dsh itself tells no page that a mode came or
 * went.
 */
function keepPickersCurrent(ctx: Context): void {
  const { root } = ctx as Context & { root: Emitter }
  function announce(): void {
    clearTimeout(pickerTimer)
    const emit = () => PICKER_NAMESPACES.forEach((namespace) => root.emit('settings/document-updated', namespace, 0))
    pickerTimer = setTimeout(emit, SETTLE_MS).unref()
  }
  announce()
  ctx.effect(() => announce)
}

/** Offers a mode for as long as the feature lives. Its row reads `runtime` through `modeRuntime`. */
export async function addMode({ ctx, fail }: Scope, mode: Mode, runtime: object): Promise<void> {
  const presets = requireService<Presets>(ctx, 'agentPresets')
  await (presets.register
    ? registerPreset(ctx, presets.register.bind(presets), mode)
    : pushPresetRoot(ctx, presets, mode))
  ctx.provide(runtimeService(mode.id), runtime)
  keepPickersCurrent(ctx)
  // dsh accepts a preset whose rows cannot start, and only `resolve` reports that. It waits for every plugin to start,
  // this one included, so awaiting it here would never end.
  presets.resolve(mode.id).then(
    ({ broken }) => broken && fail(new Error(`dsh cannot start ${mode.name}: ${broken}`)),
    // The mode has been switched off meanwhile.
    () => {},
  )
}

export const modeOfAgent = (ctx: Context, agent: Agent): string | undefined =>
  requireService<Presets>(ctx, 'agentPresets').composedPreset(agent.ctx)

export const defaultModeId = (ctx: Context): string | undefined => ctx.get<Presets>('agentPresets')?.defaultId
