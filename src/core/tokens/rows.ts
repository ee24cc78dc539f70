import type { TokenRow } from './packed.ts'

type Values = Uint8Array | Uint16Array | Uint32Array

/** A typed array that grows at its end. */
class Column {
  length = 0
  #values: Values
  readonly #Type: new (length: number) => Values

  constructor(Type: new (length: number) => Values) {
    this.#Type = Type
    this.#values = new Type(0)
  }

  at(index: number): number {
    return this.#values[index]
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const grown = new this.#Type(16 + Math.ceil(this.length * 1.5))
      grown.set(this.#values)
      this.#values = grown
    }
    this.#values[this.length++] = value
  }
}

/** Gives each distinct spelling a number. */
class Vocabulary {
  static #shared: WeakRef<Vocabulary> | undefined
  readonly #spellings: string[] = []
  readonly #ids = new Map<string, number>()

  /**
   * The one vocabulary that all tables share, since runs mostly use the same words. It is freed with the last table.
   */
  static shared(): Vocabulary {
    const vocabulary = Vocabulary.#shared?.deref() ?? new Vocabulary()
    Vocabulary.#shared = new WeakRef(vocabulary)
    return vocabulary
  }

  idOf(spelling: string): number {
    let id = this.#ids.get(spelling)
    if (id === undefined) {
      id = this.#spellings.push(spelling) - 1
      this.#ids.set(spelling, id)
    }
    return id
  }

  spellingOf(id: number): string {
    return this.#spellings[id]
  }
}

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
