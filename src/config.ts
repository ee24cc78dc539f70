import * as v from 'valibot'

/** Like `strictObject`, but it names the allowed keys, reports every unknown one, and takes YAML's empty section. */
function section<const Entries extends v.ObjectEntries>(entries: Entries) {
  const unknownKey = v.never(`unknown key; the keys here are ${Object.keys(entries).join(', ')}`)
  return v.pipe(
    v.nullish(v.unknown(), {}),
    v.check((value) => typeof value === 'object' && !Array.isArray(value), 'must be a section of keys and values'),
    v.objectWithRest(entries, unknownKey, 'is required'),
    v.transform((value) => value as v.InferOutput<v.ObjectSchema<Entries, undefined>>),
  )
}

// No message repeats the value that it rejects: that may be a key pasted in the wrong place.
const flag = (fallback: boolean) => v.optional(v.boolean('must be true or false'), fallback)
const text = v.string('must be text')
const name = v.pipe(text, v.nonEmpty('must not be empty'))

function count(fallback: number, min: number, max = 2 ** 30) {
  const rule = `must be a whole number from ${min} to ${max}`
  return v.optional(v.pipe(v.number(rule), v.integer(rule), v.minValue(min, rule), v.maxValue(max, rule)), fallback)
}

function isBaseUrl(value: string): boolean {
  const url = URL.parse(value)
  return url !== null && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash)
}

export const BaseUrl = v.pipe(
  text,
  v.check(isBaseUrl, 'must be an http or https URL without a password or a query, such as http://127.0.0.1:8080/v1'),
)
const KeyRef = v.pipe(
  text,
  v.regex(/^[A-Za-z_]\w*$/, 'must be the name of a credential, such as DEEPSEEK_API_KEY, not the key itself'),
)

/** The name under which `completion.baseUrl`, `model` and `apiKeyRef` stand beside the named endpoints. */
export const DEFAULT_ENDPOINT = 'default'
const EndpointName = v.pipe(name, v.notValue(DEFAULT_ENDPOINT, 'is taken by completion.baseUrl; choose another name'))
const Endpoint = section({ baseUrl: BaseUrl, model: name, apiKeyRef: v.optional(KeyRef) })

export const FEATURE_NAMES = [
  'playground',
  'logprob',
  'gemini',
  'chat',
  'suggest',
  'preview',
  'rerun',
  'theater',
] as const
export type FeatureName = (typeof FEATURE_NAMES)[number]

const SECTIONS = {
  features: section(v.entriesFromList(FEATURE_NAMES, flag(true))),
  completion: section({
    baseUrl: v.optional(BaseUrl),
    model: v.optional(name, 'deepseek-flash'),
    apiKeyRef: v.optional(KeyRef),
    endpoints: v.nullish(
      v.pipe(
        v.unknown(),
        v.check((value) => !Array.isArray(value), 'must map each name to an endpoint, not list them'),
        v.record(EndpointName, Endpoint, 'must map each name to an endpoint'),
      ),
      {},
    ),
    attribution: v.optional(v.pipe(text, v.regex(/^[ -~]+$/, 'must be printable ASCII, as it is a User-Agent'))),
    contextWindow: count(1_000_000, 256),
    stallTimeoutMs: count(120_000, 100),
    maxDocumentBytes: count(2 ** 20, 1, 2 ** 24),
    geminiPrefix: v.optional(text),
    geminiPostfix: v.optional(text, 'Gemini\n<think>\n**Analyzing'),
    geminiStops: v.optional(
      v.pipe(v.array(text, 'must be a list of text'), v.maxLength(16, 'must have at most 16 entries')),
      ['\nUser\n'],
    ),
    geminiEcho: flag(true),
    geminiMaxTokens: count(2048, 1),
    geminiReasoning: flag(false),
  }),
  chat: section({
    persona: v.optional(name, 'You are a helpful assistant. Answer in the language that the user writes in.'),
  }),
  suggest: v.pipe(
    section({
      automatic: flag(true),
      shortcut: v.optional(name, 'Mod+Shift+Space'),
      provider: v.optional(name),
      model: v.optional(name),
      maxCandidateBytes: count(4096, 1),
      maxDraftBytes: count(32768, 1),
      maxCurrentTurns: count(3, 1),
      maxCurrentContextBytes: count(16384, 1),
      maxCurrentFeedbackBytes: count(4096, 0),
      maxPreferenceMemoryBytes: count(8192, 0),
      maxHistorySessions: count(20, 0),
      maxManualPrompts: count(8, 0),
      maxEditedSuggestions: count(6, 0),
      maxAcceptedExact: count(6, 0),
      maxRejectedSuggestions: count(4, 0),
      maxLocalOutcomes: count(50, 0),
      maxLocalOutcomesBytes: count(131072, 0),
      maxCurrentCycleSkipped: count(10, 0),
      maxCurrentCycleSkippedBytes: count(16384, 0),
      maxOutputTokens: count(2048, 1),
      timeoutMs: count(30000, 1),
    }),
    v.check(
      ({ provider, model }) => (provider === undefined) === (model === undefined),
      'needs both provider and model, or neither',
    ),
  ),
  theater: section({
    maxPauseMs: count(2000, 200),
  }),
}

export type Config = { [Name in keyof typeof SECTIONS]: v.InferOutput<(typeof SECTIONS)[Name]> }
export type CompletionConfig = Config['completion']
export type SuggestConfig = Config['suggest']

const TopLevel = section(Object.fromEntries(Object.keys(SECTIONS).map((key) => [key, v.optional(v.unknown())])))

function parse<Schema extends v.GenericSchema>(schema: Schema, input: unknown, path: string[]): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortPipeEarly: true })
  if (result.success) return result.output
  const problems = result.issues.map((issue) => {
    const keys = [...path, ...(issue.path ?? []).map((item) => item.key)]
    return `${keys.join('.') || 'config'}: ${issue.message}`
  })
  throw new Error(`Fix the promptlab row in cordis.patch.yml. ${problems.join('. ')}.`)
}

/** One section of the row's config with its defaults. Throws for a mistake in it or at the top level, and for no other. */
export function readSection<Name extends keyof Config>(raw: unknown, sectionName: Name): Config[Name] {
  return parse(SECTIONS[sectionName], parse(TopLevel, raw, [])[sectionName], [sectionName]) as Config[Name]
}
