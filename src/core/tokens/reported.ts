export interface ReportedCandidate {
  /** As the endpoint spells it. Bytes that make no whole character are `\xNN` escapes or U+FFFD. */
  token: string
  /** As the endpoint gave it, stand-ins such as -9999 included. NaN where it gave none. */
  logprob: number
}

/** One sampled token, in the same shape whichever layout the endpoint uses. */
export interface ReportedToken extends ReportedCandidate {
  /** The likeliest tokens at this position, in any order, with or without the sampled one. */
  top: ReportedCandidate[]
}
