// esbuild's options for each of the three places where the bundle's code runs.
import type { BuildOptions } from 'esbuild'
import { ROOT } from '../paths.ts'
import { cssAsText } from './css-as-text.ts'
import { keepLongLineHeights } from './keep-long-line-heights.ts'
import { leaveProcessAlone } from './leave-process-alone.ts'
import { solid } from './solid.ts'

const common = {
  absWorkingDir: ROOT,
  outdir: 'lib',
  bundle: true,
  charset: 'utf8',
  logLevel: 'warning',
  metafile: true,
  loader: { '.md': 'text' },
} satisfies BuildOptions

export const forNode = { ...common, platform: 'node', format: 'esm', target: 'node26' } satisfies BuildOptions

/** DeepSeek's own dsh executable embeds Node 24, so the files that dsh loads are built for that. */
export const forDsh = { ...forNode, target: 'node24', plugins: [leaveProcessAlone] } satisfies BuildOptions

export const forBrowser = {
  ...common,
  target: 'es2023',
  minify: true,
  // Solid's development build reports misuse in the browser's console.
  conditions: process.env.PROMPTLAB_SOLID_DEV ? ['development'] : [],
  plugins: [solid, cssAsText, keepLongLineHeights],
} satisfies BuildOptions
