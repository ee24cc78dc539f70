/*
 * The rule table. An open-ended run is written `x{20}x*`, because V8 keeps a stack entry for each character of
 * `x{20,}`, and nothing that can fail comes after one, so no run is scanned twice.
 */
import { isPlaceholder, labelledSecret, looksRandom } from './labels.ts'
import { matchesAt, restOfLine, type Span, valueAt } from './values.ts'

interface Rule {
  pattern: RegExp
  /** The secret that a match of `pattern` is or introduces, if any. */
  locate(text: string, match: RegExpExecArray): Span | undefined
}

const anyOf = (...patterns: RegExp[]) => `(?:${patterns.map((pattern) => pattern.source).join('|')})`
const endOf = (match: RegExpExecArray) => match.index + match[0].length

const VENDOR_KEY = anyOf(
  /sk-[\w-]{16}[\w-]*/, // DeepSeek, OpenAI, Anthropic, OpenRouter, Moonshot, DashScope
  /[sr]k_(?:live|test)_\w{16}\w*|whsec_[\w+/=]{20}[\w+/=]*/, // Stripe
  /gh[pousr]_\w{20}\w*|github_pat_\w{20}\w*/, // GitHub
  /gl(?:pat|rt|dt|ptt)-[\w.-]{19}[\w-]*/, // GitLab
  /xox[abeoprs]-[\w-]{10}[\w-]*|xapp-\d-[\w-]{10}[\w-]*/, // Slack
  /A[KS]IA[A-Z\d]{16}\b|LTAI[A-Za-z\d]{12,24}\b|AKID[A-Za-z\d]{32}\b|AKLT[\w-]{32}[\w-]*/, // AWS, Alibaba, Tencent, Volcengine
  /AIza[\w-]{30}[\w-]*|ya29\.[\w.-]{20}[\w.-]*|GOCSPX-[\w-]{20}[\w-]*/, // Google
  /(?:hf|npm|gsk|r8)_[A-Za-z\d]{30}[A-Za-z\d]*/, // Hugging Face, npm, Groq, Replicate
  /(?:xai|pplx|tvly|nvapi|pypi)-[\w-]{30}[\w-]*/, // xAI, Perplexity, Tavily, NVIDIA, PyPI
  /(?:do[opr]_v1|shp(?:at|ss|ca)|lin_api|dckr_pat|sbp|ntn|glsa)_[\w-]{24}[\w-]*/, // DigitalOcean, Shopify, Linear, Docker, Supabase, Notion, Grafana
  /SG\.[\w-]{16,32}\.[\w-]{16}[\w-]*|hv[sb]\.[\w-]{24}[\w-]*/, // SendGrid, Vault
  /AGE-SECRET-KEY-1[A-Z\d]{20}[A-Z\d]*|ATATT3[\w=-]{20}[\w=-]*|dapi[\da-f]{32}/, // age, Atlassian, Databricks
)
/** The start of a word, also straight after an escape such as `\n`, `\u4e3a` or `%3D`. */
const WORD_START = /(?<=^|[^A-Za-z\d\\]|\\\\|\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2})/y

const LABEL = anyOf(
  /(?:pass|pwd|_pw|secret|token|key|auth|credential)[\w-]{0,24}/,
  /密码|口令|[密秘私]钥|令牌|授权码/,
  /\\u5bc6\\u(?:7801|94a5)/, // 密码 and 密钥 in JSON that is all ASCII
)
const LABEL_END = /(?:(?:\\(?:\\\\){0,3})?["'`]\]?|\*\*)?/.source
const NEXT_LINE = /(?:\r?\n|\\{1,4}n)[ \t]{1,32}/.source
/** Separators that only introduce a value when it looks like a secret. */
const LOOSE_SEPARATOR = anyOf(
  new RegExp(`:(?: [|>]-?)?${NEXT_LINE}`),
  /(?: (?:for|of) [\w .@-]{1,32}?)? (?:is|was|to):? | (?:for|of) [\w .@-]{1,32}: /,
  / ?(?:是|为|改成|改为|设为|设置为|\\u662f|\\u4e3a)[:：]? ?/,
  /(?<=["']), ?| {1,32}\| /,
)
const ASSIGNMENT = anyOf(
  /: ?&?str(?:ing)? ?= ?/, // password: str = "…"
  /[ \t]{0,32}(?::=|=>|\\uff1a|[=:：＝](?![=:]|-[a-z]*\}))(?:\*\* )?[ \t]{0,32}(?:[bru](?=['"]))?/,
  new RegExp(`${NEXT_LINE}value: |(?<=["']) value=`), // Kubernetes and XML name the setting first
  />(?=[^<>\s]{1,160}<\/)/,
)
const NO_SEPARATOR = /(?<!["'])[ \t]|(?<=[^ -~])/.source
const SEPARATOR = `(?:(?<loose>${LOOSE_SEPARATOR})|${ASSIGNMENT}|(?<adjacent>${NO_SEPARATOR}))`

const PEM_HEADERS = /(?:(?:\s|\\{1,4}[nr]){1,32}(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.()/:-]{1,80}){0,4}/y
/** Comment marks, line numbers or joined string literals may stand between the lines of a key. */
const PEM_GAP = /(?:\\{1,8}[nrt]|[\s#*>|:→'+]|\\{0,7}"(?!\s{0,32}[,:}\]])|\d{1,6}(?=[:\t→|]|\\{1,8}t)){0,64}/y
const PEM_LINE = /(?:[A-Za-z\d+/=]|\\\/){1,4096}/y
const PEM_FOOTER = /-----END [A-Z\d ]{1,40}-----/y
const SHORTEST_PEM_LINE = 16

/** A key that was cut short, and so has no footer, is masked up to its last full line. */
function pemBlock(text: string, match: RegExpExecArray): Span | undefined {
  const skip = (pattern: RegExp, from: number) => (matchesAt(pattern, text, from) ? pattern.lastIndex : from)
  let block: Span | undefined
  let position = skip(PEM_HEADERS, endOf(match))
  // The last line may be short, and so may the checksum of a PGP key.
  for (let shortLines = 0; shortLines <= 2;) {
    const lineStart = skip(PEM_GAP, position)
    if (matchesAt(PEM_FOOTER, text, lineStart)) return { from: match.index, to: PEM_FOOTER.lastIndex }
    position = skip(PEM_LINE, lineStart)
    if (position - lineStart < SHORTEST_PEM_LINE) shortLines++
    else block = { from: match.index, to: position }
  }
  return block
}

/** The group `secret`, which ends the match. */
function trailingSecret(_text: string, match: RegExpExecArray): Span | undefined {
  const { secret } = match.groups!
  return isPlaceholder(secret) ? undefined : { from: endOf(match) - secret.length, to: endOf(match) }
}

function valueAfter(text: string, match: RegExpExecArray): Span | undefined {
  const value = valueAt(text, endOf(match))
  return value && !isPlaceholder(text.slice(value.from, value.to)) ? value : undefined
}

export const RULES: Rule[] = [
  {
    pattern: new RegExp(WORD_START.source + VENDOR_KEY, 'g'),
    locate(_text, match) {
      // `sk-` also begins class names.
      const isName = /^sk-[a-z]+(?:-[a-z]+){2}/.test(match[0].slice(0, 40)) && !looksRandom(match[0], 12)
      if (!isName) return { from: match.index, to: endOf(match) }
    },
  },
  {
    // JSON web tokens
    pattern: /eyJ[\w-]{8}[\w.-]*/g,
    locate(_text, match) {
      const token = match[0].endsWith('.') ? match[0].slice(0, -1) : match[0]
      if (/\.[\w-]{8}/.test(token)) return { from: match.index, to: match.index + token.length }
    },
  },
  {
    // Zhipu keys and Telegram bot tokens, which have no prefix to search for
    pattern: /\.[A-Za-z\d]{16}\b(?<=(?<zhipu>[\da-f]{32}).{17})|:AA[\w-]{33}(?<=(?<telegram>\d{8,10}).{36})/g,
    locate(text, match) {
      const from = match.index - (match.groups!.zhipu ?? match.groups!.telegram).length
      if (matchesAt(WORD_START, text, from)) return { from, to: endOf(match) }
    },
  },
  { pattern: /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g, locate: pemBlock },
  {
    pattern: new RegExp(`(?<word>${LABEL})${LABEL_END}${SEPARATOR}`, 'gi'),
    locate: labelledSecret,
  },
  {
    // The password in a URL
    pattern: /:\\?\/\\?\/[^\s:/"'\\]{0,128}:(?!\d{1,5}[/?#,])(?<secret>[^\s/"\\]{1,256}|[^\s@"\\]{1,64})(?=@[\w[$])/g,
    locate: trailingSecret,
  },
  {
    // A token in place of a URL's user name
    pattern: /:\/\/(?<secret>[\w-]{20,256})(?=@|:x-oauth-basic@)/g,
    locate: (text, match) => (looksRandom(match[0], 16) ? trailingSecret(text, match) : undefined),
  },
  {
    // URLs that are themselves the credential
    pattern:
      /(?:hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/|\/bot\/v2\/hook\/|telegram\.org\/bot|[?&](?:sig|X-Amz-Signature)=)(?<secret>[\w/:%-]{20}[\w/:%-]*)/g,
    locate: trailingSecret,
  },
  {
    // Authorization and cookie headers
    pattern:
      /authorization\\{0,7}["']?\]?[:=, ]{1,4}\\{0,7}["'`]?(?:bearer|basic|token|bot|apikey|negotiate|ntlm) (?=[\w+/~-]{4})|(?<bare>bearer )|(?<cookie>cookie\\{0,7}["']?: ?\\{0,7}["']?)(?=[\w.-]{1,64}=[\w%])/gi,
    locate(text, match) {
      if (match.groups!.cookie) return restOfLine(text, endOf(match))
      const value = valueAfter(text, match)
      if (!value || !match.groups!.bare) return value
      return /^(?=.*\d)[\w.~+/=-]{8}|^[\w.-]{24}|^[a-z]{16}/.test(
        text.slice(value.from, Math.min(value.to, value.from + 64)),
      )
        ? value
        : undefined
    },
  },
  {
    // Commands that take a password under a one-letter flag, and SQL
    pattern:
      /curl [^\n"]{0,200}?(?:-u|--user) ?\\?["']?[\w.@-]{1,64}:|mysql(?:dump|admin)? [^\n"]{0,200}?(?<= )-p(?! )|(?:sshpass|docker login)[^\n"]{0,200}? -p ?|redis-cli[^\n"]{0,200}? -a |(?:IDENTIFIED BY|identified by|PASSWORD) (?=')/g,
    locate: valueAfter,
  },
]
