/** Gives each distinct spelling a number. */
export class Vocabulary {
  static #shared: WeakRef<Vocabulary> | undefined
  readonly #spellings: string[] = []
  readonly #ids = new Map<string, number>()

  /** Runs mostly use the same words, so all tables share one vocabulary. It is freed with the last of them. */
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
