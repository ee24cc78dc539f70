export type Undo = () => unknown

/** The part of a Cordis context that the bundle uses. Whatever is registered on it is undone with it. */
export interface Context {
  get<Service>(name: string): Service | undefined
  provide(name: string, service: unknown): Undo
  on(event: string, listener: (...args: never[]) => unknown, options?: { prepend?: boolean; global?: boolean }): Undo
  effect(setUp: () => Undo): Undo
  /** Runs `mount` in a child context while all the services exist. A missing one does not stop dsh. */
  inject(services: string[], mount: (ctx: Context) => unknown): { dispose: Undo }
}

export function requireService<Service>(ctx: Context, name: string): Service {
  const service = ctx.get<Service>(name)
  if (service === undefined) throw new Error(`dsh has no "${name}" service.`)
  return service
}
