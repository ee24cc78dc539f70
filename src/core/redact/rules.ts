/* The rule table, and the rules for secrets that their place gives away: in an address, a header or a statement. */
import { COLUMNS } from './columns.ts'
import { COMMANDS } from './commands.ts'
import { LABELLED } from './labelled.ts'
import { LINE_BREAK, LINE_PREFIX } from './lines.ts'
import { isCaption, isLocation, isMixed, isPlaceholder, isScrambled, looksRandom } from './looks.ts'
import { PRIVATE_KEYS } from './private-keys.ts'
import { endOf, JUDGED_LENGTH, type Rule, type SecretSpan } from './spans.ts'
import { bareValue, ENDS, valueAt, whole } from './values.ts'
import { VENDOR_RULES } from './vendors.ts'

type Test = (secret: string) => boolean

/** Rules whose secret is their one group. */
function captured(patterns: RegExp[], test: Test = () => true, flags = ''): Rule[] {
  const locate: Rule['locate'] = (text, match) => {
    const secret = match[1]
    const start = secret.slice(0, JUDGED_LENGTH)
    if (!test(start) || isPlaceholder(start)) return undefined
    const from = text.lastIndexOf(secret, endOf(match) - secret.length)
    return { from, to: from + secret.length }
  }
  return patterns.map(({ source }) => ({ pattern: { source, flags }, locate }))
}

/** Rules whose secret is the value that follows their match. */
function followedBy(patterns: RegExp[], test: Test = () => true): Rule[] {
  const locate: Rule['locate'] = (text, match) => {
    const value = valueAt(text, endOf(match))
    return value && test(value.start) && !isPlaceholder(value.start) ? whole(text, value) : undefined
  }
  return patterns.map(({ source }) => ({ pattern: { source, flags: 'i' }, locate }))
}

const ADDRESSES = captured([
  /:\/\/[^\s:/"'\\]{0,128}:(?!\d{1,5}(?:[/?#]|,[\w.-]{1,64}:\d))([^\s/"\\]{1,256}|(?:(?!:\/\/)[^\s@"\\]){1,64})(?=@[\w[$])/,
  /@(?=(?:tcp6?|unix)\(|[\w.-]{1,64}:\d{2,5}(?![\w.]))(?<=(?:^|[\s"'`(=])[\w.-]{1,64}:(?!\/\/)((?:(?!:\/\/)[^\s"`\\]){1,96})@)/, // With no scheme, as Go's MySQL driver has it
  /(?:jdbc:oracle:\w{3,4}:|sqlplus |(?:exp|imp)dp )\w{1,32}\/([^\s@"\\/]{1,64})@/,
  /:(?:5432|6432|\*):[\w*-]{1,64}:[\w.-]{1,64}:([^\s"\\]{1,96})/, // .pgpass
  // Addresses that are themselves the credential
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|\/bot\/v2\/hook\/|telegram\.org\/bot|office\.com\/webhookb2\/)([\w/:%@+-]{20}[\w/:%@+=-]*)/,
  /[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature)=([\w/:%@+-]{20}[\w/:%@+=-]*)/,
])

const TOKEN_AS_USER = captured([/:\/\/([\w-]{20,256})(?=@|:x-oauth-basic@|:@)/], (secret) => looksRandom(secret, 16))

/** The cookies of well-known frameworks. A `sessionId` or `session_id` is more often the name of a conversation. */
const SESSION_COOKIES = captured(
  [/(?:sessionid|SESSIONID|SESSID|_session|connect\.sid)=([\w%.+/-]{8}[\w%.+/=-]*)/],
  (secret) => looksRandom(secret, 8),
)

const isChosen = (secret: string) =>
  secret.length >= 6 && isMixed(secret) && !isLocation(secret) && !/@\w+\.[a-z]+$|:[A-Z]?[a-z]+$/.test(secret)

/** `V is my password`. */
const LABEL_AFTER_VALUE = captured(
  [
    /(?:password|passphrase|api key|token)\b(?<= (?:is|as|for) (?:my|the|your|our|a) (?:[a-z]{1,12} )?(?:password|passphrase|api key|token))(?! (?:manager|field|hash))(?<=(?:^|[\s"'`])([^\s"'`\\]{6,64})\\?["'`]? (?:is|as|for) [a-z ]{8,32})/,
    /密[码碼](?<=(?:作为|作為|当作?|是)[\u4e00-\u9fff]{0,6}..)(?<=([!#-[\]-~]{6,64}) ?[\u4e00-\u9fff]{3,10})/,
  ],
  isChosen,
  'i',
)

// The next two rules stop at a later label, whose own match reads on from there, so a run of labels costs little.

/** `A temporary password is generated for root@localhost: V`. */
const ANNOUNCED = followedBy(
  [/password (?:(?!password [^:])[\w .@'/-]){1,64}: (?=\S{8})/],
  (secret) => isScrambled(secret) || (isChosen(secret) && /\d.*[!@#$%]|[!@#$%].*\d/.test(secret)),
)

/** A word with digits or a symbol in it, where a name with a number would have one digit. */
const CHOSEN_WORD = /^(?=.*(?:[A-Za-z]{4}_?\d\d|[A-Za-z][@#$%&*!]+[\dA-Za-z]|\d[!@#$]))[\w@#$%&*!]{8,}$/

/** The first word of a sentence about a password that could be one, however the sentence is built. */
const NEAR_LABEL = followedBy(
  [
    /(?:password|api key)[ ,](?:(?!password[ ,]|api key[ ,])[a-z ,']){0,48}?(?<= )(?=["'`]?[a-z_]{0,24}[\d@#$%&*])/,
    /password from \S{4,64} to /,
    /\bpass(?: is |(?<=, pass) )/,
    /密[码碼钥鑰][\u4e00-\u9fff】，： -]{1,16}(?=[!-~]{8})/,
  ],
  (secret) =>
    isMixed(secret) &&
    (CHOSEN_WORD.test(secret) || (/^\w+$/.test(secret) && looksRandom(secret, 16))) &&
    !/[a-z]{3}@[a-z]{3}|[a-z][A-Z][a-z]{3}/.test(secret),
)

const USER_AND_PASSWORD = followedBy(
  [/\b(?:log ?in|sign in|creds|credentials|account)(?: with| as| are|:){1,2} [\w.@-]{1,48}(?: \/ |[/:])(?!\/)/],
  isChosen,
)

const STATEMENTS = followedBy(
  [
    /identified (?:with \w{1,32} )?by (?='|\\{0,7}"[^\s"]{0,32}\d)/,
    /password(?<=(?:with|encrypted|login|set) password)(?: for \S{1,64} =)? (?=')/,
    /crypt\.(?:hash|compare)(?:sync|pw)?\(b?(?=["'\\])/,
    / \/user:\S{1,64} (?![/*])/,
    /password\) values ?\((?:[^(),\r\n]{1,64}, ?){0,8}(?='[^'\r\n]{1,64}'\))/,
    /(?:add_user|change_password|authenticate_user) (?<=rabbitmqctl .{9,96})\S{1,64} /,
    /convertto-securestring (?:-string )?(?=['"\\])/,
    /(?:\b(?:auth ?= ?|login|authenticate)|basic_?auth\w{0,12}|credentials?|authentication)\(\\{0,7}["'][^\s"'\\]{1,64}\\{0,7}["'], ?(?=["'\\])/,
    /jwt\.(?:sign|verify|encode|decode)\((?:\w{1,32}|\{[^{}()\r\n]{0,96}\}), ?(?=["'\\])/,
    /(?:getconnection|mysqli(?:_connect)?|new pdo)\([^\s,]{1,128}, ?\\{0,7}["'][\w.@-]{1,64}\\{0,7}["'], ?(?=["'\\])/,
  ],
  (secret) => !isCaption(secret),
)

/** A password that is piped to the program that asks for it. */
const PIPED = captured([
  /\| ?(?:sudo -S|passwd --stdin|(?:docker|podman) login)(?<=echo (?:-n )?\\{0,7}["']?([^\s"'\\]{1,96})\\{0,7}["']? ?\|[^|]{7,16})/,
  /\| ?(?:sudo )?chpasswd(?<=\w:([^\s"'\\]{1,96})\\{0,7}["']? ?\|[^|]{8,14})/,
])

const AUTHORIZATION = followedBy([
  /authorization\\{0,7}["']?\]?[:=, ]{1,4}\\{0,7}["'`]?(?:bearer|basic|token|bot|api-?key|key|ssws|negotiate|ntlm) (?=[\w+/~-]{4})(?!(?:token|auth\w{0,12}|scheme|header)\b)/,
])

const BEARER = followedBy([/bearer (?=[\w.~+/=-]{8})/], (secret) =>
  /^(?=.*\d)[\w.~+/=-]{8}|^[\w.-]{24}|^[a-z]{16}/.test(secret),
)

const COOKIES: Rule = {
  pattern: /cookie\\{0,7}["']?[:,] ?\\{0,7}["']?(?=[\w.-]{1,64}=[\w%])/i,
  locate(text, match) {
    const value = bareValue(text, endOf(match), ENDS.line)
    return value && whole(text, value, ENDS.line)
  },
}

const SECRET_ENTRY = new RegExp(
  String.raw`(${LINE_BREAK}${LINE_PREFIX} {2,16}[\w.-]{1,64}: \\{0,7}"?)([\w+/=]{4,4096})\\{0,7}"?`,
  'y',
)

/** Every entry under the `data` of a Kubernetes Secret, whatever its name. */
const KUBERNETES: Rule = {
  pattern: /kind: Secret\b(?:(?!kind: )[^]){0,400}?(?<![a-z])(?:data|stringData):/,
  locate(text, match) {
    const entries: SecretSpan[] = []
    SECRET_ENTRY.lastIndex = endOf(match)
    for (let entry = SECRET_ENTRY.exec(text); entry; entry = SECRET_ENTRY.exec(text)) {
      const from = entry.index + entry[1].length
      entries.push({ from, to: from + entry[2].length })
    }
    return entries
  },
}

export const RULES: Rule[] = [
  ...VENDOR_RULES,
  PRIVATE_KEYS,
  LABELLED,
  COLUMNS,
  COMMANDS,
  ...ADDRESSES,
  ...TOKEN_AS_USER,
  ...LABEL_AFTER_VALUE,
  ...ANNOUNCED,
  ...NEAR_LABEL,
  ...USER_AND_PASSWORD,
  ...STATEMENTS,
  ...PIPED,
  ...AUTHORIZATION,
  ...BEARER,
  COOKIES,
  KUBERNETES,
  ...SESSION_COOKIES,
]
