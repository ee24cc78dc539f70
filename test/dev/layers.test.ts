import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'uvu'
import { ROOT, scratch } from '../../dev/paths.ts'

const LAYERS = 'promptlab(layers)'
const PLANTED = [
  ['src/core/a/b/harness.ts', "export * from '../../../harness/llm.ts'", LAYERS],
  ['src/core/wire.ts', "export type { Route } from '../wire/route.ts'", LAYERS],
  ['src/core/config.ts', "export type Config = import('../config.ts').Config", LAYERS],
  ['src/core/a/solid.ts', "import 'solid-js'", LAYERS],
  ['src/core/a/dom.ts', 'export const title = document.title', 'eslint(no-restricted-globals)'],
  ['src/wire/harness.ts', "import '../harness/http.ts'", LAYERS],
  ['src/harness/a/feature.ts', "import '../../features/chat/mode.ts'", LAYERS],
  ['src/harness/dsh.ts', "import '@deepseek-ai/dsh-llm'", LAYERS],
  ['src/features/new/sibling.ts', "import '../chat/mode.ts'", LAYERS],
  ['src/features/new/a/b/sibling.ts', "export const load = () => import('../../../newer/x.ts')", LAYERS],
  ['src/features/new/list.ts', "import '../index.ts'", LAYERS],
  ['src/features/new/cli.ts', "import '../../cli/main.ts'", LAYERS],
  ['src/features/new/client.ts', "import '../../../client/features/new/x.ts'", LAYERS],
  ['src/features/new/service.ts', "export const llm = (ctx) => ctx.get('llm')", 'eslint(no-restricted-properties)'],
  [
    'src/features/new/required.ts',
    "export { requireService } from '../../harness/context.ts'",
    'eslint(no-restricted-imports)',
  ],
  ['src/cli/feature.ts', "import '../features/theater/feed.ts'", LAYERS],
  ['client/ui/harness.ts', "import '../harness/slots.tsx'", LAYERS],
  ['client/api/feature.ts', "import '../features/chat/feature.tsx'", LAYERS],
  ['client/harness/host.ts', "import '../../src/harness/http.ts'", LAYERS],
  ['client/features/new/a/sibling.ts', "import '../../preview/open.ts'", LAYERS],
  ['client/features/new/routes.ts', "import '../../../src/features/preview/routes.ts'", LAYERS],
  ['client/features/new/dsh.ts', "import '../../harness/dsh.ts'", LAYERS],
  ['client/features/new/react.ts', "import 'react'", LAYERS],
  ['client/features/new/node.ts', "import 'node:fs'", LAYERS],
  ['dev/test.ts', "import '../test/rig/browser.ts'", LAYERS],
  ['src/core/hen.ts', "import type { Egg } from './egg.ts'\nexport type Hen = Egg[]", 'import(no-cycle)'],
  ['src/core/egg.ts', "import type { Hen } from './hen.ts'\nexport type Egg = Hen[]", 'import(no-cycle)'],
  ['src/core/any.ts', 'export type Loose = any', 'typescript(no-explicit-any)'],
]
const ALLOWED = [
  ['src/features/new/a/b/own.ts', "import '../../routes.ts'\nimport '../../../../core/text.ts'"],
  ['client/features/new/own.ts', "import '../../../src/features/new/routes.ts'\nimport '../../harness/slots.tsx'"],
]

test('the linter finds a planted breach of each rule, at any depth, and lets a new feature be', () => {
  const cwd = scratch()
  for (const path of ['.oxlintrc.json', 'dev/lint', 'dev/paths.ts', 'dev/package.json']) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true })
  }
  for (const [path, source] of [...PLANTED, ...ALLOWED]) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true })
    writeFileSync(join(cwd, path), source)
  }
  const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint')
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format=json'], { cwd, encoding: 'utf8' })
  assert.deepEqual(
    JSON.parse(stdout)
      .diagnostics.map(({ filename, code }) => `${filename} ${code}`)
      .sort(),
    PLANTED.map(([path, , code]) => `${path} ${code}`).sort(),
  )
})

test('no two files export the same name', () => {
  // Cordis asks each entry point for `name` and `apply`, and `t` is the translator of the folder that it is in.
  const SAME_THING = new Set(['name', 'apply', 't'])
  const exported = globSync('{src,client}/**/*.{ts,tsx}', { cwd: ROOT }).flatMap((file) => {
    const declared = readFileSync(join(ROOT, file), 'utf8').matchAll(/^export (?:async )?[a-z]+\*? (\w+)/gm)
    return [...new Set(declared.map(([, name]) => name)).difference(SAME_THING)].map((name) => ({ name, file }))
  })
  assert.ok(exported.length > 500)
  assert.deepEqual(
    [...Map.groupBy(exported, ({ name }) => name).values()].filter((files) => files.length > 1),
    [],
  )
})

test.run()
