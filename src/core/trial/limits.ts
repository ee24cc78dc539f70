/** Calls for each variant, unless the user asks for another number. */
export const DEFAULT_CALLS = 5
/** Calls in one rerun, with retries. */
export const MAX_CALLS = 200
