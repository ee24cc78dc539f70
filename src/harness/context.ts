import type { EventName, ServiceName } from './services.ts'

export type Undo = () => unknown

/** The part of a Cordis context that the bundle uses. Whatever is registered on it is undone with it. */
export interface Context {
  get<Service>(name: ServiceName): Service | undefined
  provide(name: ServiceName, service: unknown): Undo
  on(event: EventName, listener: (...args: never[]) => unknown, options?: { prepend?: boolean; global?: boolean }): Undo
  effect(setUp: () => Undo): Undo
  /** Runs `mount` in a child context for as long as all the services exist. A missing service does not stop dsh. */
  inject(services: ServiceName[], mount: (ctx: Context) => unknown): { dispose: Undo }
}

export function requireService<Service>(ctx: Context, name: ServiceName): Service {
  const service = ctx.get<Service>(name)
  if (service === undefined) throw new Error(`dsh has no "${name}" service.`)
  return service
}
