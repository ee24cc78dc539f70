/* The names that secrets go by, and what each name promises about its value. */
import { isCaption, isKeyword, isLocation, isMixed, isPlaceholder, isScrambled, looksRandom } from './looks.ts'
import { anyOf, matchesAt, oneOf } from './spans.ts'

/**
 * How strongly a label implies a secret. The value of a `password` or a `credential` is secret whatever it looks like.
 * A `token` is as often a lexer's or a model's, and a `key` a map's, so their values must also look like secrets.
 */
export type Strength = 'password' | 'credential' | 'token' | 'key'

export interface SecretLabel {
  /** The whole name, such as `DB_PASSWORD`, and where it begins. */
  name: string
  from: number
  strength: Strength
}

const PASSWORD_WORD = anyOf(
  /pass?w(?:[o0]r|ro)?d|pass(?:wort|[ _-]?phrase|code)|pwd|psw[dr]?|p\/w/,
  /kennwort|contrase[ñn]a|senha|mot de passe|wachtwoord|has[łl]o|lösenord|salasana|şifre/,
  /пароль|密[码碼]|口令|パスワード|비밀번호/,
)
const CREDENTIAL_WORD =
  /secret|psk|access[ _-]?code|mnemonic|(?:seed|recovery) phrase|[密秘私][钥鑰]|金鑰|令牌|授[权權][码碼]|凭[证据]|apiキー/
    .source
const WEAK_WORD = /pass|pw|pin|token|key|auth(?:orization)?|credential|creds|cookie|salt|pat/.source
const QUALIFIER = oneOf('prod(?:uction)? dev test staging live old new value base data b64 base64 hex string str plain')

/**
 * The pattern of a label. Group 1 is its word if that means "password", and group 2 is any other word. Group 3 is the
 * rest of the name, such as `_file` in `password_file`.
 */
export const LABEL = String.raw`(?:(${PASSWORD_WORD})|(${CREDENTIAL_WORD}|${WEAK_WORD}))s?(?:[_.-]?${QUALIFIER}){0,2}(?:(?<=[a-z])_?\d{1,2})?((?:[_-](?!pass|pw|secret|token|key)[a-z\d]{1,16}){1,3})?`

const before = (words: string) => new RegExp(`(?<=${oneOf(words)}[ _.-]?)`, 'iy')

/** Like `before`, but for whole words in snake, camel or upper case, so that `REDIS_` does not end in the word `is`. */
function beforeWord(words: string): RegExp {
  const capitals = words.replace(/(?<=^|\s)[a-z]/g, (letter) => letter.toUpperCase())
  return new RegExp(`(?<=(?:(?<![A-Za-z])${oneOf(`${words} ${words.toUpperCase()}`)}|${oneOf(capitals)})[ _.-]?)`, 'y')
}

const PUBLIC_KEY = beforeWord(
  'public pub publishable cache idempotency primary foreign sort storage partition host site object shortcut row',
)
const SECRET_KEY =
  before(`api access secret private account signing encryption master licen[sc]e subscription shared auth
  client admin service role consumer jwt hmac aes wpa`)
const PUBLIC_TOKEN = beforeWord('page next continuation eos bos pad unk sep cls mask cancel(?:lation)? max')
const SECRET_TOKEN = before('access auth api refresh bearer bot session private security')
const ACCOUNT = before(`db mysql pg smtp redis admin root user ssh mail ftp sql require store key bind wifi login proxy
  master vpn ldap`)
const THING = /(?<=(?:^|[^a-z])(?:api|app|x|license|ssh|my|dev|tls|session|encrypt|sign|priv|jwt|basic))/iy
const DESCRIBES = new RegExp(
  `[_-]${oneOf(`file path dir url uri endpoint name id ids ref env var type kind len length size count limit min max ttl
  expir[a-z]+ timeout at time date field label header prefix format hash digest policy regex pattern version arn hint
  sha\\d+ algorithm alg fingerprint stdin provider method mode strength usage index placeholder`)}(?:[_-]|$)`,
  'i',
)
/** Words after which `Password` more often names a caption or a flag than a password, as in `forgotPassword`. */
const ABOUT_A_PASSWORD = beforeWord(
  'forgot show hide invalid wrong incorrect has is use require[sd]? reset change missing enter',
)
/** An `existingSecret` or a `pullSecret` holds the name of a secret, and not its value. */
const REFERS = beforeWord('existing pull')
const ENV_NAME = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/
const LONGEST_NAME = 48

export const isEnvName = (name: string): boolean => ENV_NAME.test(name)

function isNameCode(code: number): boolean {
  return (
    (code >= 97 && code <= 122) ||
    (code >= 65 && code <= 90) ||
    (code >= 48 && code <= 57) ||
    code === 95 ||
    code === 45
  )
}

/** Whether a word begins at `at`: after anything but a letter, or as a capital after a small letter. */
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]|(?<=[A-Z])[A-Z][a-z]/y

function strengthOf(text: string, at: number, word: string, isAlone: boolean): Strength | undefined {
  const follows = (pattern: RegExp) => !isAlone && matchesAt(pattern, text, at)
  const isWord = isAlone || matchesAt(STARTS_WORD, text, at)
  switch (word.toLowerCase()) {
    case 'key':
      if (follows(SECRET_KEY)) return 'credential'
      return (isWord || follows(THING)) && !follows(PUBLIC_KEY) ? 'key' : undefined
    case 'token':
      if (follows(PUBLIC_TOKEN)) return undefined
      return follows(SECRET_TOKEN) ? 'credential' : 'token'
    case 'pw':
      return isWord || follows(ACCOUNT) ? 'password' : undefined
    case 'pass':
      if (follows(ACCOUNT) || (word === 'PASS' && text[at - 1] === '_')) return 'password'
      // A test runner prints `PASS: TestName2`.
      if (word === 'PASS' && text[at + 4] !== '=') return undefined
      return isWord ? 'token' : undefined
    case 'pin':
    case 'auth':
      return isWord || follows(ACCOUNT) ? 'token' : undefined
    case 'pat':
      return isWord && word === 'PAT' ? 'key' : undefined
    default:
      return /^(?:auth|cred|cookie|salt)/i.test(word) ? 'token' : 'credential'
  }
}

/** The label that a match of `LABEL` ends at `to`, unless the name says that its value is no secret. */
export function labelAt(text: string, match: RegExpExecArray, to: number): SecretLabel | undefined {
  const [at, word, rest] = [match.index, match[2], match[3]]
  if (rest && DESCRIBES.test(rest)) return undefined
  let from = at
  while (from > 0 && at - from < LONGEST_NAME && isNameCode(text.charCodeAt(from - 1))) from--
  const isAlone = from === at && text[at - 1] !== ' ' && text[at - 1] !== '.'
  let strength = word ? strengthOf(text, at, word, isAlone) : 'password'
  if (!strength || (word && from < at && matchesAt(REFERS, text, at))) return undefined
  if (rest) strength = strength === 'password' || strength === 'credential' ? 'token' : 'key'
  else if (!word && from < at && matchesAt(ABOUT_A_PASSWORD, text, at)) strength = 'token'
  return { name: text.slice(from, to), from, strength }
}

const LABEL_AT_END = new RegExp(`(?:${LABEL})$`, 'i')

/** The label that a whole name is, such as the key of a JSON member or the head of a column. */
export function labelNamed(name: string): SecretLabel | undefined {
  const end = name.slice(-LONGEST_NAME)
  const match = LABEL_AT_END.exec(end)
  return match ? labelAt(end, match, end.length) : undefined
}

const letters = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '')

/** Whether the value only repeats its label, as in `RESET_PASSWORD = 'auth/reset-password'`. */
function repeatsName(name: string, value: string): boolean {
  const endsAlike = (value.charCodeAt(value.length - 1) | 32) === (name.charCodeAt(name.length - 1) | 32)
  if (!endsAlike || name.length < 3) return false
  const [wanted, given] = [letters(name), letters(value)]
  return wanted !== '' && (given === wanted || (/[a-z][A-Z]|_/.test(name) && given.endsWith(wanted)))
}

/** Whether the value is a message for the user, as in `weakPassword: 'Too weak'`. */
const isMessage = (name: string, value: string) =>
  /^[A-Z][a-z]+(?: [a-z]+){1,2}$/.test(value) && /^[a-z]{3,}[A-Z]/.test(name)

/** Whether `value`, taken as a literal, is the secret that `label` promises. */
export function fitsLabel({ name, strength }: SecretLabel, value: string): boolean {
  if (!looksThePart(name, strength, value) || isPlaceholder(value) || isLocation(value)) return false
  return !isCaption(value) && !repeatsName(name, value) && !isMessage(name, value)
}

const VERSION_OR_FLAG = /^[~^v]?\d\d?\.\d\d?\.\d\d?(?:-[a-z]+[\d.]*)?$|^workspace:|^0x[\da-fA-F]{1,8}$/
/** As in `scram-sha-256`. */
const WORDS_AND_NUMBERS = /^[a-z]{2,}(?:[-_.:](?:[a-z]{2,}|[vq]?\d{1,4})){2,}$/

function looksThePart(name: string, strength: Strength, value: string): boolean {
  if (VERSION_OR_FLAG.test(value)) return false
  if (strength === 'password') return value.length > 2 || /\D/.test(value)
  if (value.length < 4) return false
  if (strength === 'credential') return !isKeyword(value)
  if (!(/pass|pw|secret/i.test(name) ? /^\S+$/ : /^[\w+/=.~:|%!@$-]+$/).test(value)) return false
  if (WORDS_AND_NUMBERS.test(value) && !isEnvName(name)) return false
  if (strength === 'key') return looksLikeKey(name, value)
  if (/^\d+$/.test(value)) return /pin$|pass$/i.test(name) || isEnvName(name)
  if (isEnvName(name) && (name.endsWith('_TOKEN') ? /^[\w-]{6}/ : /^\w+[:/]\w{6,}$/).test(value)) return true
  return (
    (value.length >= 6 && isMixed(value)) || looksRandom(value, 8) || isScrambled(value) || /^[a-z]{16}/.test(value)
  )
}

function looksLikeKey(name: string, value: string): boolean {
  if (/\w[_.-]key/i.test(name) || isEnvName(name)) {
    return looksRandom(value, 8) || (value.length >= 10 && isMixed(value) && !/[\W_][a-z]{3}.*[\W_]|[.:/]/.test(value))
  }
  // Under a plain `key`, or one in a program, an id is more likely than a secret.
  return looksRandom(value, name.length > 3 ? 12 : 16) && !/^[\da-f]{8}-|^[\da-f]{40}$|[:.]/.test(value)
}
