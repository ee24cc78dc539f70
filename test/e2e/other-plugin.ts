/** The profile patch that adds fixtures/other-plugin.mjs to dsh. */
export const otherPlugin = (config) => ({
  insert: [{ id: 'other-plugin', name: new URL('fixtures/other-plugin.mjs', import.meta.url).href, config }],
})
