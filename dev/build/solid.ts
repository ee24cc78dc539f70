import { readFile } from 'node:fs/promises'
import { transform } from '@solidjs/compiler'
import type { Plugin } from 'esbuild'

/** Compiles JSX. Each element gets listeners of its own: Solid's delegated ones run too late to keep a key from dsh. */
export const solid: Plugin = {
  name: 'solid',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.tsx$/ }, async ({ path }) => ({
      contents: transform(await readFile(path, 'utf8'), { filename: path, delegateEvents: false }).code,
      loader: 'ts',
    })),
}
