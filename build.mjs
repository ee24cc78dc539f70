import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { build, transform } from 'esbuild'
import { solidPlugin } from 'esbuild-plugin-solid'

process.chdir(import.meta.dirname)

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  charset: 'utf8',
  logLevel: 'warning',
  metafile: true,
  loader: { '.md': 'text' },
}
const forNode = { ...common, platform: 'node', format: 'esm', target: 'node26' }
/** DeepSeek's own dsh executable embeds Node 24, so the files that dsh loads are built for that. */
const forDsh = { ...forNode, target: 'node24' }

/** A style sheet is imported as its minified text, which the view adds to the page and removes again. */
const cssAsText = {
  name: 'css-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { loader: 'css', minify: true, charset: 'utf8' })
      return { contents: code, loader: 'text' }
    }),
}

/**
 * After a change of ten characters or more, CodeMirror swaps a line's measured height for a guess. It draws only part of
 * a line of over 20,000 characters and sizes the rest from that height, so a sample arriving there would make it lay out
 * the whole line and scroll to the top. Such a line keeps its measured height, in proportion to its new length.
 */
const keepLongLineHeights = {
  name: 'keep-long-line-heights',
  setup: (bundler) =>
    bundler.onLoad({ filter: /@codemirror.view.dist.index\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8')
      const contents = source.replace(
        'me = replace(me, me.replace(fromA, toA, nodes));',
        `if (nodes.length == 1 && start.length > 20000 && start.to == toA && nodes[0].length < 2 * start.length) {
          let { height } = me.lineAt(fromA, QueryType.ByPos, oracle.setDoc(oldDoc), 0, 0);
          oracle.setDoc(doc);
          nodes[0].height = Math.max(oracle.lineHeight, height * nodes[0].length / start.length);
          nodes[0].outdated = false;
        }
        $&`,
      )
      if (contents === source) throw new Error('CodeMirror has changed, so keepLongLineHeights no longer applies.')
      return { contents }
    }),
}

/**
 * The libraries for atomic writes and locks hook the process's signals and patch `fs` as they load. Inside dsh, one of those
 * hooks would send SIGINT again and so cut short dsh's own shutdown. What they would tidy at exit is tidied at the next start.
 */
const leaveProcessAlone = {
  name: 'leave-process-alone',
  setup(bundler) {
    const standIns = {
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

/** Keeps the CLI's commands out of the file that checks Node's version. */
const commandsApart = {
  name: 'commands-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: './commands.js', external: true })),
}

const forBrowser = {
  ...common,
  target: 'es2023',
  minify: true,
  // Delegated events would leave listeners on dsh's document after the last view is gone.
  plugins: [solidPlugin({ solid: { delegateEvents: false } }), cssAsText, keepLongLineHeights],
}

/** Gives the client file its `shared-modules`, which holds the modules at `paths`. */
const offering = (paths) => ({
  name: 'offering',
  setup(bundler) {
    const imports = paths.map((path, at) => `import * as module${at} from '${path}'`)
    const members = paths.map((path, at) => `'${path}': module${at}`)
    const contents = `${imports.join('\n')}\nexport const sharedModules = { ${members} }`
    bundler.onResolve({ filter: /^shared-modules$/ }, ({ path }) => ({ path, namespace: 'offered' }))
    bundler.onLoad({ filter: /./, namespace: 'offered' }, () => ({ contents, resolveDir: '.' }))
  },
})

/** Leaves the modules that `isShared` accepts out of a script, and adds their paths to `paths`. */
const borrowing = (isShared, paths) => ({
  name: 'borrowing',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^solid-js$|^\..*\.tsx?$/ }, ({ path: name, resolveDir }) => {
      const path = name === 'solid-js' ? name : `./${relative('.', join(resolveDir, name)).replaceAll(sep, '/')}`
      if (!isShared(path)) return undefined
      paths.add(path)
      return { path, external: true }
    }),
})

/**
 * The client file, and a script of each feature's large views. What has a state or an identity must be in the page once,
 * so a script takes Solid, `RouteError` and any module of `client/` from the client file if that has it.
 */
async function buildClient() {
  const client = (shared) => ({
    ...forBrowser,
    entryPoints: ['client/index.tsx'],
    outfile: 'lib/client.js',
    format: 'cjs',
    external: ['react'],
    plugins: [...forBrowser.plugins, offering(shared)],
    banner: { js: 'window.__ModuleLoader__.load({id:"dsh-promptlab",factory:(require)=>{var module={exports:{}};' },
    footer: { js: 'return module.exports}});' },
  })
  const { inputs } = (await build({ ...client([]), write: false })).metafile
  const isShared = (path) =>
    path === 'solid-js' || (/^\.\/(client\/|src\/harness\/)/.test(path) && path.slice(2) in inputs)
  const shared = new Set()
  const views = await build({
    ...forBrowser,
    entryPoints: ['completion', 'frame', 'theater'].map((name) => ({
      in: `client/${name}/views.ts`,
      out: `views-${name}`,
    })),
    outdir: 'lib',
    format: 'cjs',
    plugins: [...forBrowser.plugins, borrowing(isShared, shared)],
    banner: { js: 'export default (require)=>{var module={exports:{}};' },
    footer: { js: 'return module.exports}' },
  })
  return [views, await build(client([...shared].sort()))]
}

/** dsh 0.1.0 reads a mode from a folder. Each mode has a root of its own, so that it can be switched alone. */
async function writePresetFolders() {
  const contents = `import { presetOf } from './src/harness/modes.ts'
    import { MODES } from './src/modes.ts'
    export default MODES.map(presetOf)`
  const { outputFiles } = await build({ ...forNode, stdin: { contents, resolveDir: '.' }, write: false })
  const presets = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
  for (const { id, plugins, ...metadata } of presets.default) {
    const folder = join('lib', 'presets', id, id)
    await mkdir(folder, { recursive: true })
    // JSON is YAML.
    await writeFile(join(folder, 'preset.yml'), JSON.stringify(metadata, null, 2))
    await writeFile(join(folder, 'agent.cordis.yml'), JSON.stringify(plugins, null, 2))
  }
}

/** The libraries are bundled in, and their licences ask that the notices travel with them. */
async function writeLicences(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))
  const notices = []
  for (const folder of [...folders].sort()) {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name))
    notices.push(`# ${folder.split('node_modules/').at(-1)}\n\n${await readFile(join(folder, file), 'utf8')}`)
  }
  await writeFile('lib/LICENSES.txt', notices.join('\n\n'))
}

await rm('lib', { recursive: true, force: true })
const builds = await Promise.all([
  build({
    ...forDsh,
    entryPoints: { index: 'src/index.ts', mode: 'src/mode-row.ts' },
    outdir: 'lib',
    plugins: [leaveProcessAlone],
  }),
  build({
    ...forNode,
    entryPoints: { cli: 'src/cli/bin.ts', commands: 'src/cli/main.ts' },
    outdir: 'lib',
    plugins: [commandsApart],
  }),
  build({ ...forBrowser, entryPoints: ['client/features/theater/standalone.tsx'], outfile: 'lib/player.js' }),
  build({ ...forBrowser, entryPoints: ['client/features/theater/zstd-worker.ts'], outfile: 'lib/zstd-worker.js' }),
  buildClient(),
])
await Promise.all([writePresetFolders(), writeLicences(builds.flat())])
