import { tokenize } from './ngram.ts'
import type { Reply, Token } from './types.ts'

export const textOf = (tokens: Token[]) => tokens.map((token) => token.text).join('')

export function tokensOf(text: Reply['text'] = []): Token[] {
  const items = typeof text === 'string' ? tokenize(text) : text
  return items.map((item) => (typeof item === 'string' ? { text: item } : item))
}
