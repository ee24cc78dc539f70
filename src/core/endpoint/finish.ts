/** Only `interrupted` and `filtered` mean that the text is incomplete. */
export type Finish = 'stop' | 'length' | 'interrupted' | 'filtered'

/** Finish reasons in lower case, without `_` and `-`. */
const REASONS: [Finish, RegExp][] = [
  ['stop', /^(?:stop|stop(?:sequence|string|word)(?:found)?|eos|eostoken|eosfound|endturn|endoftext|completed?)$/],
  ['length', /^(?:(?:max|model)?length|max(?:new|output|predicted)?tokens(?:reached)?|(?:token)?limit)$/],
  ['interrupted', /^(?:insufficientsystemresource|abort(?:ed)?|cancell?ed|error|failed|timeout)$/],
  ['filtered', /^(?:contentfilter(?:ed)?|safety)$/],
]

/** Undefined for a reason that we do not know. */
export function finishOf(reason: string): Finish | undefined {
  const name = reason.toLowerCase().replaceAll(/[_-]/g, '')
  return REASONS.find(([, pattern]) => pattern.test(name))?.[0]
}
