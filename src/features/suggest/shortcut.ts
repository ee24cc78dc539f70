export interface Shortcut {
  /** A `KeyboardEvent.code`, which does not change with Shift, Option or the input method. */
  code: string
  ctrlKey: boolean
  metaKey: boolean
  altKey: boolean
  shiftKey: boolean
}

const CODES: Record<string, string> = {
  space: 'Space',
  '.': 'Period',
  ',': 'Comma',
  '/': 'Slash',
  ';': 'Semicolon',
  '\\': 'Backslash',
}
const MODIFIER = /^(?:mod|ctrl|control|meta|cmd|command|alt|option|shift)$/

function codeOf(key: string): string | undefined {
  if (/^[a-z]$/.test(key)) return `Key${key.toUpperCase()}`
  if (/^\d$/.test(key)) return `Digit${key}`
  if (/^f\d\d?$/.test(key)) return key.toUpperCase()
  return Object.hasOwn(CODES, key) ? CODES[key] : undefined
}

/** Reads text such as `Mod+Shift+Space`. `Mod` is Command on Apple systems and Control elsewhere. */
export function parseShortcut(text: string, isApple: boolean): Shortcut | undefined {
  if (text === 'disabled') return undefined
  const modifiers = text.toLowerCase().split(/\s*\+\s*/)
  const code = codeOf(modifiers.pop()!)
  const wouldTakeTyping = modifiers.every((name) => name === 'shift') && !/^F\d/.test(code ?? '')
  if (!code || wouldTakeTyping || !modifiers.every((name) => MODIFIER.test(name))) {
    throw new Error(
      'suggest.shortcut must be "disabled", or Mod, Ctrl, Meta or Alt with a key, such as Mod+Shift+Space or Alt+J.',
    )
  }
  const has = (...names: string[]) => names.some((name) => modifiers.includes(name))
  return {
    code,
    ctrlKey: has('ctrl', 'control') || (has('mod') && !isApple),
    metaKey: has('meta', 'cmd', 'command') || (has('mod') && isApple),
    altKey: has('alt', 'option'),
    shiftKey: has('shift'),
  }
}

export function isPressed(shortcut: Shortcut, event: Shortcut): boolean {
  return (Object.keys(shortcut) as (keyof Shortcut)[]).every((key) => shortcut[key] === event[key])
}
