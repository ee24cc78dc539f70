// Written by the build: the modules of the client file that a fetched script uses too, by path.
declare module 'shared-modules' {
  export const sharedModules: Record<string, unknown>
}
