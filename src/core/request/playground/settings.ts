import * as v from 'valibot'

/** The range of each number that the user sets, for the controls and for the routes alike. */
export const RANGES = {
  maxTokens: { min: 1, max: 4096, step: 1 },
  temperature: { min: 0, max: 2, step: 0.1 },
  topP: { min: 0.01, max: 1, step: 0.05 },
  candidates: { min: 0, max: 20, step: 1 },
  samples: { min: 1, max: 8, step: 1 },
}
export const MAX_STOPS = 16

export type Range = (typeof RANGES)['maxTokens']

export const isInRange = (value: number, { min, max, step }: Range): boolean =>
  value >= min && value <= max && (step < 1 || Number.isInteger(value))

const within = (range: Range) =>
  v.pipe(
    v.number(),
    v.check((value) => isInRange(value, range), `must be from ${range.min} to ${range.max}`),
    // Adding 0 turns -0, which dsh refuses to log, into 0.
    v.transform((value) => value + 0),
  )

const MAX_NAME_LENGTH = 200
const Name = v.pipe(v.string(), v.maxLength(MAX_NAME_LENGTH))

/** What the routes accept today. Stored settings are read with `StoredSettings`, which has no ranges. */
export const Settings = v.object({
  endpoint: Name,
  /** Empty for the endpoint's own model. A run stores the name that it used. */
  model: Name,
  maxTokens: within(RANGES.maxTokens),
  temperature: within(RANGES.temperature),
  topP: within(RANGES.topP),
  stops: v.pipe(v.array(v.pipe(v.string(), v.nonEmpty())), v.maxLength(MAX_STOPS)),
  candidates: within(RANGES.candidates),
  samples: within(RANGES.samples),
})
export type Settings = v.InferOutput<typeof Settings>

/** The settings that the Logprob tab keeps apart from those of the Completion tab. */
export const LogprobSettings = v.object({ maxTokens: within(RANGES.maxTokens), candidates: within(RANGES.candidates) })
export type LogprobSettings = v.InferOutput<typeof LogprobSettings>

const nearestIn = ({ min, max, step }: Range, value: number): number =>
  Math.min(max, Math.max(min, step < 1 ? value : Math.round(value)))

export const logprobSettingsInRange = ({ maxTokens, candidates }: LogprobSettings): LogprobSettings => ({
  maxTokens: nearestIn(RANGES.maxTokens, maxTokens),
  candidates: nearestIn(RANGES.candidates, candidates),
})

/**
 * The settings nearest to stored ones that the routes accept today. The editor sends its settings with every save, so
 * a value out of range would keep the user's text from being saved.
 */
export const settingsInRange = (settings: Settings): Settings => ({
  endpoint: settings.endpoint.slice(0, MAX_NAME_LENGTH),
  model: settings.model.slice(0, MAX_NAME_LENGTH),
  maxTokens: nearestIn(RANGES.maxTokens, settings.maxTokens),
  temperature: nearestIn(RANGES.temperature, settings.temperature),
  topP: nearestIn(RANGES.topP, settings.topP),
  stops: settings.stops.filter(Boolean).slice(0, MAX_STOPS),
  candidates: nearestIn(RANGES.candidates, settings.candidates),
  samples: nearestIn(RANGES.samples, settings.samples),
})

export const DEFAULT_SETTINGS: Settings = {
  endpoint: 'default',
  model: '',
  maxTokens: 256,
  temperature: 1,
  topP: 1,
  stops: [],
  candidates: 5,
  samples: 1,
}
export const DEFAULT_LOGPROB_SETTINGS: LogprobSettings = { maxTokens: 32, candidates: 10 }
