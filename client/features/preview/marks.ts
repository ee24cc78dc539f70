import { onCleanup } from 'solid-js'

/**
 * Paints a stretch of a text node for as long as the current owner lives. Highlights add no element to the page,
 * however many there are. Their colours are in styles/rows.css.
 */
export function mark(kind: 'match' | 'current' | 'added' | 'removed', node: Text, from: number, to: number): Range {
  const range = new Range()
  range.setStart(node, Math.max(0, Math.min(from, node.length)))
  range.setEnd(node, Math.max(0, Math.min(to, node.length)))
  const name = `pl-preview-${kind}`
  const highlight = CSS.highlights.get(name) ?? new Highlight()
  highlight.priority = kind === 'current' ? 1 : 0
  CSS.highlights.set(name, highlight.add(range))
  onCleanup(() => highlight.delete(range))
  return range
}
