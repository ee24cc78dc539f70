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
    // dsh refuses to log -0.
    v.transform((value) => value + 0),
  )

const Name = v.pipe(v.string(), v.maxLength(200))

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

/** What the Logprob tab sets for itself. */
export const LogprobSettings = v.object({ maxTokens: within(RANGES.maxTokens), candidates: within(RANGES.candidates) })
export type LogprobSettings = v.InferOutput<typeof LogprobSettings>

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
