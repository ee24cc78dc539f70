// The oxlint plugin that holds the import rules of docs/architecture.md. It resolves each import to a path, so the
// depth of a folder makes no difference, and a new feature needs no entry.
import { dirname, join, relative, sep } from 'node:path'
import { ROOT } from '../paths.ts'

const SHARED = ['src/core/', 'src/wire/', 'src/config.ts', 'locale/']
const HOST = [...SHARED, 'src/harness/']

/** The first entry that a file's path starts with says what it may import. `*` stands for the file's own feature. */
const LAYERS: [from: string, allowed: string[]][] = [
  ['src/core/', ['src/core/', 'locale/', 'package.json']],
  ['src/config.ts', ['src/core/']],
  ['src/wire/', SHARED],
  ['src/harness/', HOST],
  ['src/features/index.ts', [...HOST, 'src/features/']],
  ['src/features/', [...HOST, 'src/features/*/']],
  ['src/cli/', [...SHARED, 'src/cli/', 'src/harness/scripts.ts']],
  ['src/', [...HOST, 'src/features/index.ts']],
  ['client/ui/', [...SHARED, 'client/ui/']],
  ['client/api/', [...SHARED, 'client/ui/', 'client/api/']],
  ['client/harness/', [...SHARED, 'client/ui/', 'client/harness/']],
  ['client/features/index.ts', [...SHARED, 'client/features/']],
  [
    'client/features/',
    [...SHARED, 'client/ui/', 'client/api/', 'client/harness/', 'client/features/*/', 'src/features/*/'],
  ],
  ['client/', [...SHARED, 'client/']],
  ['dev/', ['dev/', 'src/', 'locale/', 'package.json']],
]

/** Packages and files that only some folders may import. */
const RESERVED: [name: RegExp, importers: string[]][] = [
  [/^@deepseek-ai\//, []],
  [/^react(-dom)?(\/|$)/, ['client/harness/']],
  [/^client\/harness\/dsh\.ts$/, ['client/harness/', 'client/index.tsx', 'test/']],
  [/^(solid-js|@solidjs\/)/, ['client/', 'dev/', 'test/']],
  [/^node:/, ['src/', 'dev/', 'test/', 'build.mjs']],
]

const fromRoot = (path: string): string => relative(ROOT, path).replaceAll(sep, '/')

/** Why `file` may not import `specifier`, or undefined if it may. */
function objectionTo(file: string, specifier: string): string | undefined {
  const isOwn = specifier.startsWith('.')
  const target = isOwn ? fromRoot(join(ROOT, dirname(file), specifier)) : specifier
  const importers = RESERVED.find(([name]) => name.test(target))?.[1]
  if (importers && !importers.some((folder) => file.startsWith(folder))) {
    return `Only ${importers.join(', ') || 'dsh itself'} may import ${target}.`
  }
  const layer = LAYERS.find(([from]) => file.startsWith(from))
  if (!isOwn || !layer) return undefined
  const allowed = layer[1].map((path) => path.replace('*', file.split('/')[2]))
  return allowed.some((path) => target.startsWith(path)) ? undefined : `${file} may import only ${allowed.join(', ')}.`
}

interface Importing {
  source?: { value?: unknown } | null
}

interface RuleContext {
  filename: string
  report(problem: { node: Importing; message: string }): void
}

function create(context: RuleContext): Record<string, (node: Importing) => void> {
  function check(node: Importing): void {
    const specifier = node.source?.value
    const objection = typeof specifier === 'string' && objectionTo(fromRoot(context.filename), specifier)
    if (objection) context.report({ node, message: `${objection} See docs/architecture.md.` })
  }
  const kinds = [
    'ImportDeclaration',
    'ImportExpression',
    'TSImportType',
    'ExportNamedDeclaration',
    'ExportAllDeclaration',
  ]
  return Object.fromEntries(kinds.map((kind) => [kind, check]))
}

export default { meta: { name: 'promptlab' }, rules: { layers: { create } } }
