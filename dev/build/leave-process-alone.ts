import type { Plugin } from 'esbuild'

/**
 * The libraries for atomic writes and locks hook the process's signals and patch `fs` as they load. Inside dsh, one of those
 * hooks would send SIGINT again and so cut short dsh's own shutdown. What they would tidy at exit is tidied at the next start.
 */
export const leaveProcessAlone: Plugin = {
  name: 'leave-process-alone',
  setup(bundler) {
    const standIns: Record<string, string> = {
      'when-exit': 'export default () => {}',
      'signal-exit': 'module.exports = () => {}',
      'graceful-fs': "export * from 'node:fs'",
      // A module has no `require` for Node's own.
      path: "export * from 'node:path'",
    }
    const filter = new RegExp(`^(${Object.keys(standIns).join('|')})$`)
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'stand-in' }))
    bundler.onLoad({ filter, namespace: 'stand-in' }, ({ path }) => ({ contents: standIns[path] }))
  },
}
