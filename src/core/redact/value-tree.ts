/*
 * A radix tree of the known secrets, to find the longest one at a place in a text. A branch is split only when a search
 * reaches it, so values that are never looked up cost no more work.
 */

/** Values that agree in their first `shared` characters. */
export interface Branch {
  /** Once the branch is split, only the shortest is left here. */
  values: string[]
  shared: number
  /** The longer values, by their character after the shared ones. */
  next?: Map<number, Branch>
}

/** Decides whether a match of the first `length` characters of `value`, at `at` in `text`, is to be masked. */
export type Accept = (text: string, at: number, value: string, length: number) => boolean

/** Up to this many values are compared one by one, which is quicker than splitting their branch. */
const FEW = 8

/** How far `value` and `text` from `at` agree, given that their first `known` characters do. */
function agreement(value: string, text: string, at: number, known: number, limit = value.length): number {
  const most = Math.min(limit, text.length - at)
  let length = known
  while (length < most && value.charCodeAt(length) === text.charCodeAt(at + length)) length++
  return length
}

function agreeAt(values: string[], at: number): boolean {
  const code = values[0].charCodeAt(at)
  return values.every((value) => value.charCodeAt(at) === code)
}

function split(branch: Branch): void {
  const { values } = branch
  const shortest = values.reduce((a, b) => (b.length < a.length ? b : a))
  // Character by character, so that two long values are not read past the place at which a third parts from them.
  while (branch.shared < shortest.length && agreeAt(values, branch.shared)) branch.shared++
  const { shared } = branch
  const next = new Map<number, Branch>()
  for (const value of values) {
    if (value.length === shared) continue
    const code = value.charCodeAt(shared)
    if (!next.get(code)?.values.push(value)) next.set(code, { values: [value], shared: shared + 1 })
  }
  branch.values = [shortest]
  branch.next = next
}

/** The greatest accepted length, over `least`, in which a value below `root` agrees with `text` at `at`. Else `least`. */
export function longestAt(root: Branch, text: string, at: number, least: number, accept: Accept): number {
  let longest = least
  for (let branch: Branch | undefined = root, known = 0; branch?.values.length;) {
    if (branch.values.length > FEW) split(branch)
    const { values, shared, next }: Branch = branch
    known = agreement(values[0], text, at, known, shared)
    branch = known === shared ? next?.get(text.charCodeAt(at + known)) : undefined
    if (branch && values[0].length > shared) continue
    for (const value of values) {
      const length = next ? known : agreement(value, text, at, known)
      if (length > longest && accept(text, at, value, length)) longest = length
    }
  }
  return longest
}
