/* Decides whether a labelled value is a secret, from what the label promises and what the value looks like. */
import { matchesAt, REDACTED_SECRET, restOfLine, type Span, type Value, valueAt } from './values.ts'

/**
 * How much a label promises. A `password` or a `credential` is secret whatever it looks like.
 * A `token` is as often a lexer's or a model's, and a `key` a map's, so their values must look the part.
 */
type Strength = 'password' | 'credential' | 'token' | 'key'

const STRENGTHS: [RegExp, Strength | undefined][] = [
  [/(?:public|pub|cache|idempotency|primary|foreign|sort|storage)_?key$|(?:page|eos|bos|pad|unk)_?token$/, undefined],
  [
    /pass(?:word|wd|phrase|code)$|(?:db|mysql|smtp|redis|admin|root|user|ssh|mail)_?(?:pass|pwd?)$|密码|口令/,
    'password',
  ],
  [/secret$|(?:api|access|secret|private|account|signing|encryption|master|license|subscription)_?key$/, 'credential'],
  [
    /(?:access|auth|api|refresh|bearer|bot|session|private|security)_?token$|(?:^|_)pwd$|[密秘私]钥|令牌|授权码/,
    'credential',
  ],
  [/token$|(?:^|_)(?:pass|auth|authorization|credentials?|cookie)$/, 'token'],
  [/(?:^|_)(?:app)?key$/, 'key'],
]
const QUALIFIER = /(?:_(?:prod|production|dev|test|staging|live|old|new|value|base|data|b64|base64|hex)|_?\d)+$/
const LABEL_WORD = /pass|pw|secret|token|key|auth|credential|cookie|密码|口令|钥|令牌|授权码/i
const ENV_NAME = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/
const LONGEST_NAME = 64
/** A longer value is judged by its start, and a longer bare one is always a secret, so no text is scanned often. */
const JUDGED_LENGTH = 160

const PLACEHOLDER =
  /^(?:\$\{[^}]*\}?|\$\(.*|\$[A-Z_]+|\$[a-z_]+|\{\{.*|\{[\w.]*\}?|<[^>]*>|<[a-z]+|%\w+%|%[sv]|[*x•.…_-]+|true|false|null|nil|none|undefined|[a-z]*[_-]?your[_ -][a-z_ -]+)$/i
const VARIABLE_NAME = /^[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$/
const PATH = /^(?:~|\.{0,2})(?:\/[a-z_.-][\w.-]*)+\/?$|^https?:\/\//
const EXPRESSION =
  /^[!&*@(]*(?:[A-Za-z_$][\w$]*(?:\??\.|::|->))*[A-Za-z_$][\w$]*(?:\(|\[|<[A-Za-z])|^[!&*(]*[A-Za-z_$][A-Za-z_$]*(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)+!?$|^[[{(|>=/!?]|^\W+$/
const PASSWORD_WITH_SYMBOLS = /^[!/?(=>|[{][\w+/]*\d|\d\w*[([<]\w*\d|\.(?:[A-Za-z]*\d+[A-Za-z]){2}/
const KEYWORD =
  /^(?:string|str|number|int|bool|boolean|bytes|any|unknown|never|void|object|text|await|async|new|typeof|function|this|self|required|optional|the|an?|your|is|it|not?|yes|if|use)[?!]?$/i
const IDENTIFIER = /^[A-Za-z_$]+$/
const TYPE_NAME = /^(?:[A-Z][a-z]+){2,}$/
const COMPOUND_IDENTIFIER = /[a-z][A-Z]|_/
const ENDS_STATEMENT = /[,;)]| [}?|&+=]| as /y
const ENDS_LINE = /[ \t]*(?:[\r\n#"'`\u3000-\u9fff\uff00-\uffef]|\\+[nr"]|$)/y
const STARTS_LINE = /(?<=(?:^|\n|\\n)[ \t-]{0,32})/y
const DECLARED = /(?<=(?:\b(?:const|let|var|val|readonly) |\b(?:this|self|process\.env)\.))/y
const JSON_NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?(?=\s*(?:[,}]|\\+n|$))/iy

function strengthOf(name: string): Strength | undefined {
  const words = name
    .replace(/\\u(\w{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[-. ]/g, '_')
    .replace(QUALIFIER, '')
  const strength = STRENGTHS.find(([pattern]) => pattern.test(words))?.[1]
  return strength === 'token' && ENV_NAME.test(name) && name.endsWith('_PASS') ? 'password' : strength
}

export function isPlaceholder(value: string): boolean {
  if (value.length > JUDGED_LENGTH) return false
  return value === REDACTED_SECRET || PLACEHOLDER.test(value) || VARIABLE_NAME.test(value)
}

/** Whether `value` has a run of `length` characters that no one would choose as a word. */
export function looksRandom(value: string, length: number): boolean {
  const start = value.slice(0, JUDGED_LENGTH)
  if (/\s/.test(start)) return false
  const runs = start.match(/[A-Za-z\d+/=!@#$%^&*]+/g) ?? []
  return runs.some((run) => run.length >= length && /\d.*[A-Za-z]|[A-Za-z].*\d\d|(?:[a-z][A-Z]{2}.*){2}/.test(run))
}

function fitsLabel(name: string, strength: Strength, value: string, quoted = true): boolean {
  if (isPlaceholder(value)) return false
  const start = value.slice(0, JUDGED_LENGTH)
  switch (strength) {
    case 'password':
      // `"password": "Password"` is a caption.
      return !(start === 'Password' && name === 'password')
    case 'credential':
      return start.length >= 4 && !PATH.test(start)
    case 'token':
      if (PATH.test(start)) return false
      // A model's tokens are quoted, and any word can be one.
      if ((!quoted || name !== 'token') && /^(?=.*\d)(?=.*[a-z])\w{6,}$|^[a-z]{16}/.test(start)) return true
      return looksRandom(start, 8) || /^(?=.*\d)\S{12,}$|^[A-Za-z]{24}/.test(start) || isEnvToken(name, start)
    case 'key':
      // Under a plain `key`, hexadecimal is a hash or an id.
      return ENV_NAME.test(name) ? looksRandom(start, 12) : looksRandom(start, 20) && !/[\da-f]{20}|\//.test(start)
  }
}

function isEnvToken(name: string, value: string): boolean {
  return ENV_NAME.test(name) && name.endsWith('_TOKEN') && /^[\w-]{6,}$/.test(value)
}

/** Whether a JSON member is a secret by its key. */
export function isSecretValue(key: string, value: string | number): boolean {
  if (value === '' || !LABEL_WORD.test(key)) return false
  const name = key.slice(-LONGEST_NAME)
  const strength = strengthOf(name)
  return strength !== undefined && fitsLabel(name, strength, String(value))
}

/** Whether a bare word after a label is a type, a variable, a call or prose. */
function isCode(text: string, label: Span, value: Value): boolean {
  const name = text.slice(label.from, label.to)
  const word = text.slice(value.from, value.to)
  const isAssignment = text.slice(label.to, value.from) === '='
  if (word.startsWith(REDACTED_SECRET)) return false
  if (isAssignment && name === name.toUpperCase()) return /^(?:process\.env|os\.|[=[{(])/.test(word)
  if (EXPRESSION.test(word)) return !PASSWORD_WITH_SYMBOLS.test(word)
  if (KEYWORD.test(word) || matchesAt(DECLARED, text, label.from)) return true
  if (word === `${name}!` || (TYPE_NAME.test(word) && /^[a-z]+[A-Z]/.test(name))) return true
  if (name.startsWith('-') || !IDENTIFIER.test(word) || looksRandom(word, 16)) return false
  if (word === name || /^[a-z]+[A-Z_].*(?:ey|oken|ecret|assword)$/.test(word)) return true
  if (isAssignment) return text[value.to] !== ';' && matchesAt(ENDS_STATEMENT, text, value.to)
  if (matchesAt(ENDS_STATEMENT, text, value.to)) return true
  if (matchesAt(ENDS_LINE, text, value.to)) return false
  return COMPOUND_IDENTIFIER.test(word) || !matchesAt(STARTS_LINE, text, label.from)
}

const NAME_BEFORE = new RegExp(
  String.raw`(?<=((?:(?:api|access|secret|private|license) )?(?:(?<!\\)[\w-]){0,${LONGEST_NAME}}))`,
  'iy',
)

/** The whole name around the label word that `match` begins with. */
function labelOf(text: string, match: RegExpExecArray): Span {
  NAME_BEFORE.lastIndex = match.index
  const before = NAME_BEFORE.exec(text)![1]
  return { from: match.index - before.length, to: match.index + match.groups!.word.length }
}

/** The secret after a label, if there is one. `match` has the groups `word`, and `loose` or `adjacent` without `=`. */
export function labelledSecret(text: string, match: RegExpExecArray): Span | undefined {
  const label = labelOf(text, match)
  const name = text.slice(label.from, label.to)
  const strength = strengthOf(name)
  if (!strength) return undefined

  const from = match.index + match[0].length
  const keyQuote = /^(\\*")\s*:\s*$/.exec(text.slice(label.to, from))?.[1]
  const value = matchesAt(JSON_NUMBER, text, from)
    ? { from, to: JSON_NUMBER.lastIndex, quoted: false }
    : valueAt(text, from, keyQuote)
  if (!value) return undefined
  if (!value.quoted && keyQuote && /[[{tfn]/.test(text[from])) return undefined
  if (!value.quoted && value.to - value.from > JUDGED_LENGTH) return value

  const content = text.slice(value.from, value.to)
  if (!fitsLabel(name, strength, content, value.quoted)) return undefined
  const separator = match.groups!.loose ?? match.groups!.adjacent
  if (separator !== undefined) return fitsLooseLabel(text, name, strength, separator, value) ? value : undefined
  if (value.quoted) return value
  if (isCode(text, label, value)) return undefined
  const isYamlPhrase = strength === 'password' && text[label.to] === ':' && matchesAt(STARTS_LINE, text, label.from)
  return isYamlPhrase && text[value.to] === ' ' ? restOfLine(text, from) : value
}

const PREDICATE =
  /(?:ed|ing|ble|ly)$|^(?:(?:in)?(?:correct|valid|secure)|wrong|empty|blank|short|strong|simple|secret|known|unknown|given|shown|present|absent|different|necessary|mandatory|sensitive|hidden|unset|reset|sent|right|weak|long|below|above|there|stolen|taken)$/

/** Without `=` or `:` most matches are prose or a list of names, so the value has to carry the evidence. */
function fitsLooseLabel(text: string, name: string, strength: Strength, separator: string, value: Value): boolean {
  const word = text.slice(value.from, Math.min(value.to, value.from + JUDGED_LENGTH))
  const isSpoken = /\b(?:is|was)\b|[是为成]|\\u|^$/.test(separator)
  if (separator.includes(',')) return value.quoted && looksRandom(word, 12)
  // On the next line, a name with a colon begins a nested mapping.
  if (separator.startsWith(':') && /^\\*["']?:/.test(text.slice(value.to, value.to + 9))) return false
  if (value.quoted && (isSpoken || separator.startsWith(':'))) return true
  if (!value.quoted && /^[(\]]|\]\(|[{<]|^[A-Za-z_.]+\(/.test(word)) return false
  if (name.startsWith('--')) return !/^-|^[A-Z_]+$|^\[/.test(word) && !KEYWORD.test(word)
  if (strength !== 'password') return looksRandom(word, isSpoken ? 8 : 16)
  if (word.length < 6) return false
  const endsSentence = matchesAt(ENDS_LINE, text, value.to) || matchesAt(/[,.]/y, text, value.to)
  const isPlainPassword = isSpoken && endsSentence && /^\w+$/.test(word) && !PREDICATE.test(word) && !KEYWORD.test(word)
  return /\d/.test(word) || isPlainPassword
}
