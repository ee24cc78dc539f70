/** What one experiment leaves out of the request. Numbers are indexes into the request's pieces. */
export interface Drop {
  /** Every piece from here on is dropped, but for those in `kept`. What comes before is a prefix that a cache has. */
  cut: number
  kept: number[]
  /** Dropped wherever they are. */
  dropped: number[]
}

/** All that the search knows of a piece. */
export interface Held {
  holder?: number
}

/** One spelling for each experiment, so that equal ones are stored and found under one key. */
export function dropAt(cut: number, kept: number[], dropped: number[]): Drop {
  const sorted = (pieces: number[]) => [...new Set(pieces)].sort((a, b) => a - b)
  return {
    cut,
    kept: sorted(kept.filter((piece) => piece >= cut)),
    dropped: sorted(dropped.filter((piece) => piece < cut)),
  }
}

export const dropKey = ({ cut, kept, dropped }: Drop): string => `${cut}+${kept}-${dropped}`

/** Whether the request lacks a piece, as it also does when it lacks that piece's holder. */
export function isDropped(pieces: Held[], drop: Drop, piece: number): boolean {
  if (piece >= drop.cut ? !drop.kept.includes(piece) : drop.dropped.includes(piece)) return true
  const { holder } = pieces[piece]
  return holder !== undefined && isDropped(pieces, drop, holder)
}
