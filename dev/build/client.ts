// The client file, and a script for each feature's `views.ts`. A module with state must be in the page only once, so
// the scripts leave out what the client file has, and the client file hands them the exports that they import.
import { globSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { basename, dirname, join, relative, sep } from 'node:path'
import { build, type BuildResult, type OutputFile, type Plugin, transform } from 'esbuild'
import { ROOT } from '../paths.ts'
import { forBrowser } from './targets.ts'

const SOLID = ['solid-js', '@solidjs/web']

/** The names that scripts import, by module. */
type Imports = Map<string, Set<string>>

/** Gives the client file its `shared-modules`. Only what is named goes in, which leaves out two thirds of Solid. */
const offerModules = (imports: Imports): Plugin => ({
  name: 'offer-modules',
  setup(bundler) {
    const modules = [...imports].map(([path, names], at) => ({
      statement: `import * as module${at} from '${path}'`,
      member: `'${path}': { ${[...names].map((name) => `${name}: module${at}.${name}`)} }`,
    }))
    const contents = `${modules.map(({ statement }) => statement).join('\n')}
      export const sharedModules = { ${modules.map(({ member }) => member)} }`
    bundler.onResolve({ filter: /^shared-modules$/ }, ({ path }) => ({ path, namespace: 'offered' }))
    bundler.onLoad({ filter: /./, namespace: 'offered' }, () => ({ contents, resolveDir: ROOT }))
  },
})

/** Leaves the modules that `isShared` accepts out of a script. */
const borrowModules = (isShared: (path: string) => boolean): Plugin => ({
  name: 'borrow-modules',
  setup: (bundler) =>
    bundler.onResolve({ filter: /solid|^\..*\.tsx?$/ }, ({ path: name, resolveDir }) => {
      const path = name.startsWith('.') ? `./${relative(ROOT, join(resolveDir, name)).replaceAll(sep, '/')}` : name
      return isShared(path) ? { path, external: true } : undefined
    }),
})

/** Read from minified output, since esbuild's metafile lists a script's imports but not their names. */
function importsOf(scripts: OutputFile[]): Imports {
  const imports: Imports = new Map()
  const statements = scripts.flatMap(({ text }) => [...text.matchAll(/import(?:\{([^}]+)\}|\*as \S+ )from"([^"]+)"/g)])
  for (const [, list, path] of statements) {
    if (!list) throw new Error(`A view imports all of ${path}, which is in the client file. Import from it by name.`)
    for (const item of list.split(',')) imports.getOrInsert(path, new Set()).add(item.split(' ')[0])
  }
  return imports
}

/** A script is a function of `require`, so that the page can hand it the client file's modules. */
async function writeScript({ path, text }: OutputFile): Promise<void> {
  const { code } = await transform(text, { format: 'cjs', minify: true, charset: 'utf8' })
  await writeFile(path, `export default (require)=>{var module={exports:{}};${code}return module.exports}`)
}

const buildClientFile = (offered: Imports, write: boolean) =>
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
  const { inputs } = (await buildClientFile(new Map(), false)).metafile
  // `wire/` is shared for `RouteError`, which is recognised by its class.
  const isShared = (path: string) =>
    SOLID.includes(path) || (/^\.\/(client|src\/wire)\//.test(path) && path.slice(2) in inputs)
  const views = await build({
    ...forBrowser,
    write: false,
    entryPoints: globSync('client/features/*/views.ts', { cwd: ROOT }).map((file) => ({
      in: file,
      out: `views-${basename(dirname(file))}`,
    })),
    format: 'esm',
    plugins: [...forBrowser.plugins, borrowModules(isShared)],
  })
  const client = await buildClientFile(importsOf(views.outputFiles), true)
  await Promise.all(views.outputFiles.map(writeScript))
  return [views, client]
}
