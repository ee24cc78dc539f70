import { readFile } from 'node:fs/promises'
import type { Plugin } from 'esbuild'

/**
 * After a change of ten characters or more, CodeMirror swaps a line's measured height for a guess. It draws only part of
 * a line of over 20,000 characters and sizes the rest from that height, so a sample arriving there would make it lay out
 * the whole line and scroll to the top. Such a line keeps its measured height, in proportion to its new length.
 */
export const keepLongLineHeights: Plugin = {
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
