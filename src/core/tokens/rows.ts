import { Column } from './column.ts'
import type { TokenRow } from './packed.ts'
import { Vocabulary } from './vocabulary.ts'

/** Rows kept as columns: 14 bytes a token and 6 a candidate, with each distinct spelling held once. */
export class TokenRows {
  readonly starts = new Column(Uint32Array)
  readonly ends = new Column(Uint32Array)
  readonly #continues = new Column(Uint8Array)
  readonly #sampled = new Column(Uint8Array)
  /** Where each row's candidates end in the two columns below. */
  readonly #candidateEnds = new Column(Uint32Array)
  readonly #spellingIds = new Column(Uint32Array)
  readonly #surprisals = new Column(Uint16Array)
  readonly #vocabulary = Vocabulary.shared()

  get count(): number {
    return this.starts.length
  }

  push({ start, end, continues, candidates, sampled }: TokenRow): void {
    for (const { token, surprisal } of candidates) {
      this.#spellingIds.push(this.#vocabulary.idOf(token))
      this.#surprisals.push(surprisal)
    }
    this.starts.push(start)
    this.ends.push(end)
    this.#continues.push(Number(continues))
    this.#sampled.push(sampled)
    this.#candidateEnds.push(this.#surprisals.length)
  }

  /** Drops every row from `count` on. */
  truncate(count: number): void {
    for (const column of [this.starts, this.ends, this.#continues, this.#sampled, this.#candidateEnds]) {
      column.length = count
    }
    this.#spellingIds.length = this.#surprisals.length = this.#firstCandidate(count)
  }

  at(index: number): TokenRow {
    const candidates: TokenRow['candidates'] = []
    for (let at = this.#firstCandidate(index); at < this.#candidateEnds.at(index); at++) {
      const token = this.#vocabulary.spellingOf(this.#spellingIds.at(at))
      candidates.push({ token, surprisal: this.#surprisals.at(at) })
    }
    return {
      start: this.starts.at(index),
      end: this.ends.at(index),
      continues: this.continues(index),
      candidates,
      sampled: this.#sampled.at(index),
    }
  }

  *from(first: number): Generator<TokenRow> {
    for (let index = first; index < this.count; index++) yield this.at(index)
  }

  continues(index: number): boolean {
    return this.#continues.at(index) === 1
  }

  sampledSpelling(index: number): string {
    return this.#vocabulary.spellingOf(this.#spellingIds.at(this.#firstCandidate(index) + this.#sampled.at(index)))
  }

  sampledSurprisal(index: number): number {
    return this.#surprisals.at(this.#firstCandidate(index) + this.#sampled.at(index))
  }

  #firstCandidate(index: number): number {
    return index === 0 ? 0 : this.#candidateEnds.at(index - 1)
  }
}
