/** Matches `query` literally, in any case. */
export const literalPattern = (query: string): RegExp => new RegExp(RegExp.escape(query), 'gi')
