/** Calls for each variant, unless the user asks for another number. */
export const DEFAULT_CALLS = 5
/** Calls in one rerun, with retries. */
export const MAX_CALLS = 200
/** Calls in one run of a search for a cause, unless the user sets another cap. */
export const DEFAULT_MAX_CALLS = 150
