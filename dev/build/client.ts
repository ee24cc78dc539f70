// The client file, and a script for each feature's `views.ts`. A module with state must be in the page only once, so
// the scripts leave out what the client file has, and ask it for those modules when they run.
import { globSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { build, type BuildResult, type Plugin } from 'esbuild'
import { ROOT } from '../paths.ts'
import { forBrowser } from './targets.ts'

const SOLID = ['solid-js']

/** Gives the client file its `shared-modules`, which holds the modules at `paths`. */
const offerModules = (paths: string[]): Plugin => ({
  name: 'offer-modules',
  setup(bundler) {
    const imports = paths.map((path, at) => `import * as module${at} from '${path}'`)
    const members = paths.map((path, at) => `'${path}': module${at}`)
    const contents = `${imports.join('\n')}\nexport const sharedModules = { ${members} }`
    bundler.onResolve({ filter: /^shared-modules$/ }, ({ path }) => ({ path, namespace: 'offered' }))
    bundler.onLoad({ filter: /./, namespace: 'offered' }, () => ({ contents, resolveDir: ROOT }))
  },
})

/** Leaves the modules that `isShared` accepts out of a script, and adds their paths to `borrowed`. */
const borrowModules = (isShared: (path: string) => boolean, borrowed: Set<string>): Plugin => ({
  name: 'borrow-modules',
  setup: (bundler) =>
    bundler.onResolve({ filter: /solid|^\..*\.tsx?$/ }, ({ path: name, resolveDir }) => {
      const path = name.startsWith('.') ? `./${relative(ROOT, join(resolveDir, name)).replaceAll(sep, '/')}` : name
      if (!isShared(path)) return undefined
      borrowed.add(path)
      return { path, external: true }
    }),
})

const buildClientFile = (offered: string[], write: boolean) =>
  build({
    ...forBrowser,
    write,
    entryPoints: { client: 'client/index.tsx' },
    format: 'cjs',
    external: ['react'],
    plugins: [...forBrowser.plugins, offerModules(offered)],
    banner: { js: 'window.__ModuleLoader__.load({id:"dsh-promptlab",factory:(require)=>{var module={exports:{}};' },
    footer: { js: 'return module.exports}});' },
  })

export async function buildClient(): Promise<BuildResult[]> {
  const { inputs } = (await buildClientFile([], false)).metafile
  // `wire/` is shared for `RouteError`, which is recognised by its class.
  const isShared = (path: string) =>
    SOLID.includes(path) || (/^\.\/(client|src\/wire)\//.test(path) && path.slice(2) in inputs)
  const borrowed = new Set<string>()
  const views = await build({
    ...forBrowser,
    entryPoints: globSync('client/features/*/views.ts', { cwd: ROOT }).map((file) => ({
      in: file,
      out: `views-${basename(dirname(file))}`,
    })),
    format: 'cjs',
    plugins: [...forBrowser.plugins, borrowModules(isShared, borrowed)],
    banner: { js: 'export default (require)=>{var module={exports:{}};' },
    footer: { js: 'return module.exports}' },
  })
  return [views, await buildClientFile([...borrowed].sort(), true)]
}
