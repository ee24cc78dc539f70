/*
 * Keys that are known by their shape alone. An open-ended run is written `x{20}x*`, because V8 keeps a stack entry for
 * each character of `x{20,}`, and nothing that can fail comes after one, so no run is scanned twice.
 */
import { looksRandom } from './looks.ts'
import { anyOf, endOf, JUDGED_LENGTH, matchesAt, oneOf, type Rule, type SecretSpan } from './spans.ts'

/** Prefixes of keys that go on with letters, digits, `_`, `-` and single dots. */
const PREFIX = anyOf(
  /sk-(?:proj-|svcacct-|admin-|ant-[a-z]{3,5}\d\d-|or-v1-)?|csk-|xai-|pplx-|tvly-|nvapi-/, // Model providers
  /(?:hf|api_org|gsk|r8|fw|jina|pcsk|tgp_v1|lsv2_(?:pt|sk)|wandb_v1)_/, // Model hosts and tools
  /gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt|ffct|ft|imt|agent|oas|soat)-|GR1348941|sgp_|bkua_|CCIPAT_/, // Code hosts, CI
  /(?:npm|rubygems|dckr_(?:pat|oat)|CLOJARS)_|pypi-|AKCp/, // Package registries
  /xox[abeoprs][-.]|xapp-|xkeysib-|xsmtpsib-/, // Slack, mail
  /[sr]k_(?:live|test|prod)_|sq0(?:atp|csp)-|shp(?:at|ss|ca|pa)_|FLWSECK(?:_TEST)?-|EZ[AT]K/, // Payments, shops
  /AIza|ya29\.|GOCSPX-|LTAI|AKID|AKLT|do[opr]_v1_|HRKU-|fo1_|tk-us-|sha256~|tskey-(?:[a-z]{3,8}-)?/, // Clouds, Tailscale
  /(?:sbp|sb_secret|napi|nfp|vc[pik]|rnd|pnu|cf[ua]t)_|pul-|ico-|xa[ap]t-/, // Hosting, databases
  /hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|AGE-SECRET-KEY-|dt0c01\.|NRAK-|PMAK-|p8e-|s-s4t2(?:ud|af)-/, // Vaults, tools
  /(?:lin_(?:api|oauth)|ntn|glsa|sntryu|rdme|figd|phx|sm_[aps]at)_/,
)
/** Prefixes of keys that go on in base 64. */
const BASE64_PREFIX = oneOf(
  'whsec_ glc_ sntrys_ ops_(?=eyJ) fm[12][ar]?_ ABSK bedrock-api-key- ATATT3 ATCTT3 eyJrIjoi SG\\. pscale_(?:tkn|oauth|pw)_ fio-u- duffel_(?:test|live)_',
)

/** Keys whose prefix also begins ordinary words, so that only the whole shape counts. */
const SHAPE = anyOf(
  /(?:A[KSB]IA|ACCA|A3T[A-Z\d])[A-Z\d]{16}\b|A[KS]IA[A-Z\d]{4,15}(?=$|…|\.{3}|[\r\n"\\])(?<=\d[A-Z]{0,14})/, // AWS
  /A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}|API-[A-Z\d]{26}\b|SK[\da-fA-F]{32}\b|dapi[\da-f]{32}(?:-\d)?/, // 1Password, Octopus, Twilio, Databricks
  /pat[A-Za-z\d]{14}\.[\da-f]{64}|[ps]at\.[\w-]{22}\.\w{24}\.\w{20}|v1\.0-[\da-f]{24}-[\da-f]{146}/, // Airtable, Harness, Cloudflare
  /sk_[A-Za-z\d]{32}[A-Za-z\d]*/, // ElevenLabs and others
  /(?:key|fc)-[\da-f]{32}\b|re_[A-Za-z\d]{8}_[A-Za-z\d]{24}\b|secret_[A-Za-z\d]{43}\b|pa-[\w-]{43}(?![\w-])/, // Mailgun, Firecrawl, Resend, Notion, Voyage
  /EAA[ACM](?![\w-]{0,24}AAAA)[\w-]{40}[\w-]*|cmVmd[A-Za-z\d]{59}\b|4b1d[A-Za-z\d]{38}\b(?<![\da-f]{38})|1\/\/0[\w-]{40}[\w-]*/, // Facebook, Square, Artifactory, ClickHouse, Google
  /ZXlK(?:aGJHY2lPaU|MGVYQWlPaU|cmFXUWlPaU)[\w+/=-]*/, // A JSON web token in base 64
  /(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6}\.acc[_-][\w.+/=-]*|s\.(?=[A-Za-z]{0,23}\d)(?![A-Za-z\d]{0,16}[a-z]{7})[A-Za-z\d]{24}\b(?!\()/, // Authress, older Vault
)

const WORD_START = /(?<![A-Za-z\d](?<!%[\dA-F]{2}))/.source
const KEY = String.raw`(${PREFIX})[\w-]{3}[\w.-]*|(${BASE64_PREFIX})[\w+/=.-]{3}[\w+/=.-]*|${SHAPE}`
const CUT_SHORT = /$|…|\.{3}|[\r\n]|\\{0,7}"/y

/** The match, less the full stops of the sentence around it. */
function withoutStops(text: string, from: number, to: number): SecretSpan {
  while (text[to - 1] === '.') to--
  return { from, to }
}

/**
 * Judges a match of `KEY`. A vendor's prefix also begins names, as in `hf_hub_download`, so the rest must look
 * generated. A key that was cut short needs less evidence, since little of it is left.
 */
function vendorKey(text: string, match: RegExpExecArray): SecretSpan | undefined {
  const key = withoutStops(text, match.index, endOf(match))
  const prefix = match[1] ?? match[2]
  if (prefix === undefined || key.to - key.from > JUDGED_LENGTH) return key
  const body = text.slice(key.from + prefix.length, key.to)
  if (looksRandom(body, 8) || /(?:^|[_-])(?![xX]{4}|0{4})[A-Za-z\d]{20}|\d{9}/.test(body)) return key
  if (prefix.startsWith('sk-') && body.length >= 16 && /\d/.test(body) && !/^[a-z]+(?:-[a-z]+){2}/.test(body))
    return key
  const isStump = /^[A-Za-z\d]+$/.test(body) && /\d\D|\d\d\d|[a-z][A-Z]|^\d|[A-Z]\d|[A-Z]{2}[a-z]/.test(body)
  return isStump && matchesAt(CUT_SHORT, text, key.to) ? key : undefined
}

/**
 * Rules for text that still has its colour codes. They find a key that follows a word with only a colour code between.
 */
export const COLOURED_KEYS: Rule[] = [
  { pattern: { source: String.raw`(?<=\[[\d;]{0,16}[mK])(?:${KEY})`, flags: '' }, locate: vendorKey },
]

/** Keys that are known by what stands in their middle. The group is what comes before the match. */
const INFIXES = [
  // A rule that begins with one mark searches the whole text, so these two share a search.
  /\.(?=[\w-]{6})(?:[A-Za-z\d]{16}\b(?<=\b([\da-f]{32}).{17})|.{6}\.[\w-]{27,38}(?![\w-])(?<=([MNO][\w-]{23,25})\.[\w-]{6}\.[\w-]+))/, // Zhipu, Discord
  /:AA[\w-]{33}(?<=(\d{8,10}).{36})/, // Telegram
  /Q~[\w~.-]{31,34}(?<=([\w~.-]{3}\d)Q~.{31,34})/, // Microsoft Entra
  /\.atlasv1\.(?<=(\w{14}).{9})[\w=-]*/, // Terraform
  /-us\d\d?\b(?<=\b([\da-f]{32})-us\d\d?)/, // Mailchimp
  /\|(?<=\b(\d{15,16})\|)[\w-]{27,40}\b/, // Facebook apps
  /_mmk\b(?<=\b(\w{36})_mmk)/, // MaxMind
  /_(?:live|test|prod|sk|secret|pat|api|key|token)_(?<=\b([a-z]{2,12})_[a-z]{2,6}_)(?<!\bpk_[a-z]{4}_)[A-Za-z\d]{20}[\w-]*/, // A common scheme
]

function infixKey(_text: string, match: RegExpExecArray): SecretSpan | undefined {
  const head = match[1] ?? match[2]
  const isKey = looksRandom(head + match[0].slice(0, JUDGED_LENGTH), 16)
  return isKey ? { from: match.index - head.length, to: endOf(match) } : undefined
}

export const VENDOR_RULES: Rule[] = [
  { pattern: { source: `${WORD_START}(?:${KEY})`, flags: '' }, locate: vendorKey },
  {
    // JSON web tokens
    pattern: /eyJ[\w-]{8}[\w.-]*/,
    locate(text, match) {
      const isToken = /\.[\w-]{2}/.test(match[0]) || /^eyJ(?:hbGci|0eXAi)/.test(match[0])
      return isToken ? withoutStops(text, match.index, endOf(match)) : undefined
    },
  },
  ...INFIXES.map((pattern) => ({ pattern, locate: infixKey })),
]
