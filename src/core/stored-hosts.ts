import * as v from 'valibot'

export const HOSTS_FOLDER = 'hosts'

/** `hosts/<session>.json`: the host of each of a session's calls, without repeats. dsh's half writes it, and the CLI reads it too. */
export const StoredHosts = v.object({
  format: v.literal(1),
  calls: v.array(v.object({ turn: v.optional(v.number()), provider: v.string(), host: v.nullable(v.string()) })),
})
