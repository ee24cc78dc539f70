/* What a value looks like, whatever stands around it. Callers pass only the start of a long value. */
import { anyOf, JUDGED_LENGTH, oneOf, REDACTED_SECRET } from './spans.ts'

const REFERENCE = anyOf(
  /(?:\$\{[^}]*\}*:?)+|%s:%s|\$\(.*|\$[a-z_]+(?:[.:>-]+[a-z_]+)*|\$[\w:]+->\{\w+\}?|\$\d|#\{.*|\{\{.*|\{[a-z_.]*(?:\[\w*\])?\}?|\{\d\}|%\w+%|%[-#+.\d]{0,4}[a-z]|%\(\w+\)s/,
  /<[^>]*>|<[a-z_-]+|<%.*|\[[a-z_ -]+\]?|\([a-z ]+\)?|__\w+__|(?:op|vault|arn|env|file|secretsmanager):.*/,
)
const BLANK = anyOf(
  /(?:[a-z]+[_-]){0,3}[*x•●.…_#?-]+|true|false|yes|no|on|off|null|nil|none|undefined|n\/a|todo|tbd|redacted|hidden|masked/,
  /(?:[a-z]*[_-])?(?:your|insert|replace|paste|enter)[_ -][a-z_ -]+|your[a-z]+|[a-z_-]+[_-]here|你的.*/,
)
const PLACEHOLDER = new RegExp(`^(?:${REFERENCE}|${BLANK})$`, 'i')
const VARIABLE_NAME = /^[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)$/

const isUnlikeAName = (value: string) => /^[<$][^{]*\d/.test(value) && isScrambled(value)

export function isPlaceholder(value: string): boolean {
  return value === REDACTED_SECRET || VARIABLE_NAME.test(value) || (PLACEHOLDER.test(value) && !isUnlikeAName(value))
}

const LOCATION =
  /^(?:~|\.{0,2}|\$\w+)(?:\/(?:[A-Z]?[a-z_.-]{2}[\w.-]*|[a-z]))+\/?$|^\/(?:home|Users|tmp|var|mnt|opt)\/|^[~./]+$|^[a-z]+:\/\/|^[A-Z]:\\|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|crt|p12|[jt]sx?|py|html|md)$/

/** A path or an address says where a secret is, and is not one. */
export const isLocation = (value: string): boolean =>
  LOCATION.test(value) && !(/^\/\w{12}/.test(value) && isScrambled(value))

const [OTHER, LOWER, UPPER, DIGIT] = [0, 1, 2, 3]

function classOf(code: number): number {
  if (code >= 97) return code <= 122 ? LOWER : OTHER
  if (code >= 65) return code <= 90 ? UPPER : OTHER
  return code >= 48 && code <= 57 ? DIGIT : OTHER
}

/**
 * Whether `value` has `length` characters or more and changes between digits, capitals and small letters more often
 * than a name does. The capital that begins a word is no change, so `base64EncodedValue` has few.
 */
export function looksRandom(value: string, length: number): boolean {
  if (value.length < length) return false
  let [changes, inWords, run, previous] = [0, 0, 0, OTHER]
  for (let at = 0; at <= value.length; at++) {
    const current = at < value.length ? classOf(value.charCodeAt(at)) : OTHER
    if (current === previous) run++
    else {
      if (previous === LOWER && run >= 3) inWords += run
      if (current !== OTHER && previous !== OTHER && !(previous === UPPER && current === LOWER && run === 1)) changes++
      run = 1
      previous = current
    }
  }
  return changes >= 2 && (inWords * 2 <= value.length || changes * 4 > value.length || changes >= 12)
}

/** Whether `value` is what a password manager makes: few of its characters are in words, whatever its punctuation. */
export function isScrambled(value: string): boolean {
  if (value.length < 10 || !/[A-Z]/.test(value) || !/[a-z]/.test(value) || value.includes(' ')) return false
  let [inWords, run, previous] = [0, 0, OTHER]
  for (let at = 0; at <= value.length; at++) {
    const current = at < value.length ? classOf(value.charCodeAt(at)) : OTHER
    if (current === previous) run++
    else {
      if (previous === LOWER ? run >= 3 : previous === UPPER && run >= 6) inWords += run
      run = 1
      previous = current
    }
  }
  return inWords <= value.length * (/\d/.test(value) ? 0.5 : 0.34)
}

const DIGIT_OR_SYMBOL = /\d|[!@#$%^&*+=?~][^!?]|[@#$%^&*+=~]$/
const TECHNICAL =
  /^(?:(?:sha|md|aes|rsa|utf|base|pbkdf|argon|oauth|hs|rs|es|ed|x|u?int|u|ipv|v|pkcs|iso|rfc|tls)[-#]?[\d.]+[a-z]{0,2}(?:-\w+)*|\d+(?:[-+][\w-]*|[a-z]{1,5})|\d+(?:\.\d+)+|0x[\da-f]{1,8})$/i

/** Letters with digits or symbols, or digits alone: what people choose as a password, and no sentence holds. */
export const isMixed = (value: string): boolean =>
  value.length >= 4 && DIGIT_OR_SYMBOL.test(value) && /[A-Za-z]|^\d+$/.test(value) && !TECHNICAL.test(value)

const FUNCTION_WORDS = oneOf(`the an? your my our their its this that these is are was be been has have must should can
  cannot will may not no to of for in on at by with from and or if when as it you we please only same see enter use`)
const HAS_FUNCTION_WORD = new RegExp(`(?:^| )${FUNCTION_WORDS}(?: |$)`, 'i')
const LABEL_WORD = /\b(?:pass(?:words?|phrase|code|wort|e)|secrets?|tokens?|keys?|pin|contraseña|senha)\b|пароль/i

/** Whether words are a sentence or the name of a field, as the words of a passphrase are not. */
export const isProse = (words: string): boolean => HAS_FUNCTION_WORD.test(words) || LABEL_WORD.test(words)

const COMMAND = /^\S+ (?:psql|mysql[a-z]*|docker|npm|node|python|make|sudo|bash|sh|go|java|cargo|yarn) /

/** Four plain words or more that make neither a sentence nor a setting with a command after it. */
export function isPassphrase(start: string): boolean {
  const words = start.length < JUDGED_LENGTH ? start : start.slice(0, start.lastIndexOf(' '))
  return /^(?![a-z]+(?:ed|ing|[^f]ly) )[a-z]+(?: [a-z]+){3,} ?$/.test(words) && !isProse(words) && !COMMAND.test(words)
}

const CHINESE_CAPTION = /密[码碼钥鑰]|口令|令牌|[请請]|[输輸]入|不能|必[须填]|パスワード|비밀번호/
const SENTENCE =
  /^(?:\p{Lu}|(?:must|is|can|should|the|please|enter|invalid|required|at|a)\b)[\p{L}\d\s,.'’:!?…(){}|/-]*$/u
const RULES_OF_A_FIELD = /^(?:required|nullable|sometimes)\b|^(?:current|new)-password$/

/** Whether a quoted value is text for a person to read, as in a file of translations. */
export function isCaption(value: string): boolean {
  if ((CHINESE_CAPTION.test(value) && !/[A-Za-z]\d/.test(value)) || RULES_OF_A_FIELD.test(value)) return true
  if (!SENTENCE.test(value) || /\p{L}\d|\d\p{L}/u.test(value)) return false
  return value.includes(' ')
    ? isProse(value) || /[.?…:]$/.test(value)
    : /^\p{L}+[:?]?$/u.test(value) && LABEL_WORD.test(value)
}

const KEYWORD = new RegExp(
  `^(?:${FUNCTION_WORDS}|${oneOf(`string str number int integer bool boolean bytes any unknown never void object text
  varchar char await async new typeof function lambda yield return self required optional inherit yes on off ok`)})[?!]?$`,
  'i',
)

export const isKeyword = (word: string): boolean => KEYWORD.test(word)

const PREDICATE_ENDING = /^[a-z-]*(?:[^e]ed|[a-z]{3}ing|[ai]ble|[^f]ly|ive|ous|ful|less|ory|tion)$/
const PREDICATE = new RegExp(
  `^${oneOf(`(?:in|un)?(?:correct|valid|secure|safe|known|set)
  wrong empty blank short(?:er)? strong(?:er)? weak(?:er)? long(?:er)? simple secret private public given shown present
  absent different necessary hidden reset sent right below above t?here stolen taken fine good bad okay old gone lost
  forgotten broken written chosen kept read random unique complex easy hard important critical essential optional
  identical similar same case-\\w+ plain(?:text)? clear(?:text)? default ready done next what which something nothing
  everything enough mine yours also still now always never just too very null empty stale current temporary standard
  common secret continue proceed login log(?:in|on) sign(?:in)? match unlock access connect confirm verify change
  update obsolete insufficient sufficient irrelevant redundant automatic static dynamic constant numeric alphanumeric
  ascii unicode hex bcrypt scrypt up out over again later today elsewhere inside outside somewhere local global
  alright popular numbers letters garbage rubbish required expired missing changed`)}$`,
  'i',
)

/** Whether a word describes a password and is not one, as in "the password is wrong". */
export const isPredicate = (word: string): boolean =>
  PREDICATE.test(word) || PREDICATE_ENDING.test(word) || isKeyword(word)

const VARIABLE = new RegExp(
  `^_|^${oneOf(`split parts fields hash(?:ed)? digest plain(?:text)? raw input value val data arg args param result res key token secret pass
  pwd? passwd password passphrase creds? credentials? encoded encrypted decoded decrypted generated provided supplied
  stored saved current previous next old candidate default config options opts env body payload buffer buf other temp tmp
  user name auth answer entered typed trimmed normalized cleaned line match item field salt code jwt cipher [a-z]{1,2}`)}\\d?$`,
)
const COMPOUND = /^[a-z]+(?:(?:[A-Z][a-z]+|[A-Z]{2,4})+|(?:_[a-z]+)+)\d?$|^[A-Z]+(?:_[A-Z]+)+$/

/** Whether a word is what programmers call a variable. */
export const isVariable = (word: string): boolean => VARIABLE.test(word) || COMPOUND.test(word)
