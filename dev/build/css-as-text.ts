import { readFile } from 'node:fs/promises'
import { type Plugin, transform } from 'esbuild'

/** A style sheet is imported as its minified text, which the view adds to the page and removes again. */
export const cssAsText: Plugin = {
  name: 'css-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { loader: 'css', minify: true, charset: 'utf8' })
      return { contents: code, loader: 'text' }
    }),
}
