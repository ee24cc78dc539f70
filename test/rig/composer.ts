// dsh's composer: a textarea on 0.1.0, and a Lexical editor from 0.1.5 on.
export const COMPOSER = '[data-composer-card] :is(textarea, [contenteditable]):not([data-phase=inert])'

/** The text that a user sees in the composer. */
export const composerText = (page) =>
  page.locator(COMPOSER).evaluate((editor) => {
    if (editor instanceof HTMLTextAreaElement) return editor.value
    const textOf = (node) => (node.nodeName === 'BR' ? '\n' : node.textContent)
    // Lexical ends an empty line with one break more than it holds.
    return [...editor.children].map((block) => [...block.childNodes].map(textOf).join('').replace(/\n$/, '')).join('\n')
  })
