/*
 * Works out from a regular expression's source the literal texts with which its matches can begin: its openings. The
 * search tries a rule only at those, and no rule has to list its keywords by hand.
 */

/** The openings of a part of a pattern. What follows the part extends the `open` ones, and not the `closed` ones. */
interface Openings {
  open: string[]
  closed: string[]
}

/** Openings are cut to this length, which tells a keyword from other words. Longer ones would only be more numerous. */
const LONGEST = 9
const LARGEST_CLASS = 8
/** The start of a group, an escape, a class or one character; and then its quantifier. */
const TOKEN = /(\((?:\?(?::|<?[=!]))?|\\(?:x\w\w|u\w{4}|[^])|\[(?:\\[^]|[^\]])*\]|[^])([?*+]|\{\d+,?\d*\})?\??/g
const EMPTY: Openings = { open: [''], closed: [] }
const UNKNOWN: Openings = { open: [], closed: [''] }

function ofAtom(atom: string): Openings {
  if (atom === '\\b') return EMPTY
  const literal = /^(?:([^.^$])|\\(\W)|\[([^-\\^]+-?)\])$/.exec(atom)
  const characters = literal?.[1] ?? literal?.[2] ?? literal?.[3]
  if (!characters || characters.length > LARGEST_CLASS) return UNKNOWN
  // The search ignores the case of ASCII letters only.
  const capitals = characters.replace(/[ -~]/g, '').toUpperCase()
  return { open: [...new Set(characters + capitals)], closed: [] }
}

function repeated(part: Openings, quantifier: string | undefined): Openings {
  if (!quantifier) return part
  if (quantifier === '?') return { open: ['', ...part.open], closed: part.closed }
  const mayBeAbsent = quantifier === '*' || quantifier.startsWith('{0')
  return mayBeAbsent ? UNKNOWN : { open: [], closed: [...part.open, ...part.closed] }
}

function followed(first: Openings, second: Openings): Openings {
  const joined = (ends: string[]) => first.open.flatMap((start) => ends.map((end) => start + end))
  const open = joined(second.open)
  return {
    open: open.filter(({ length }) => length < LONGEST),
    closed: [...first.closed, ...joined(second.closed), ...open.filter(({ length }) => length >= LONGEST)],
  }
}

/** Reads alternatives up to the end of their group, and the quantifier of that. */
function ofGroup(tokens: Iterator<RegExpExecArray, undefined>): Openings {
  const branches = [EMPTY]
  let token = tokens.next().value
  for (; token && token[1] !== ')'; token = tokens.next().value) {
    const [, atom, quantifier] = token
    const group = atom[0] === '(' ? ofGroup(tokens) : undefined
    const isLookaround = group && /[=!]$/.test(atom)
    if (atom === '|') branches.push(EMPTY)
    else if (!isLookaround && branches.at(-1)!.open.length > 0)
      branches.push(followed(branches.pop()!, group ?? repeated(ofAtom(atom), quantifier)))
  }
  const all = { open: branches.flatMap(({ open }) => open), closed: branches.flatMap(({ closed }) => closed) }
  return repeated(all, token?.[2])
}

/**
 * Texts with one of which every match of `source` begins, but for the case of ASCII letters. None begins with another.
 * Whatever is not a literal ends an opening, so a pattern that begins with `\w` gives only the empty text.
 */
export function openingsOf(source: string): string[] {
  const { open, closed } = ofGroup(source.matchAll(TOKEN))
  const all = [...open, ...closed].map((text) => text.slice(0, LONGEST).replace(/[A-Z]+/g, (run) => run.toLowerCase()))
  const shortest: string[] = []
  for (const text of all.sort()) if (shortest.length === 0 || !text.startsWith(shortest.at(-1)!)) shortest.push(text)
  return shortest
}
