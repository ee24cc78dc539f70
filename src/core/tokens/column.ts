type Values = Uint8Array | Uint16Array | Uint32Array

/** A typed array that grows at its end. */
export class Column {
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
