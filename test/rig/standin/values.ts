import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { deepFreeze } from './installed.ts'

/** A frozen copy. Mirrors util/values: `undefined`, `-0`, NaN, infinities and class instances are refused. */
export function losslessJson(value, what) {
  const copy = JSON.parse(JSON.stringify(value))
  if (!isDeepStrictEqual(copy, value)) throw new TypeError(`${what} is not lossless JSON`)
  return deepFreeze(copy)
}

/** Mirrors llm/llm/src/message.ts. */
export const createMessage = (role, content, source, more = {}) => ({
  id: randomUUID(),
  role,
  content,
  source,
  ...more,
})

export const textBlocks = (...texts) => texts.map((text) => ({ type: 'text', text }))

/** Mirrors `RemoteError` and `SessionQueryError`: callers tell failures apart by `code`. */
export const codedError = (code, message) => Object.assign(new Error(message), { code })
