import { type AnswerPiece, ThinkSplitter } from '../../core/request/gemini/think.ts'
import type { AdapterChunk } from '../../harness/llm.ts'

export interface Display {
  /** The start of the answer that is already in the prompt. */
  lead: string
  echo: boolean
  foldThought: boolean
}

/** Turns a completion, as it arrives, into dsh's blocks. Nothing comes out until it has more than whitespace. */
export class Answer {
  /** Exactly what the endpoint wrote so far. */
  completion = ''
  #hasBegun = false
  readonly #echo: string
  readonly #splitter: ThinkSplitter | undefined
  #block: AnswerPiece | undefined
  #index = -1

  constructor({ lead, echo, foldThought }: Display) {
    this.#echo = echo ? lead : ''
    this.#splitter = foldThought ? new ThinkSplitter() : undefined
    // The splitter still reads a lead that is not shown, because the lead may open the `<think>` block.
    if (!echo) this.#splitter?.push(lead)
  }

  /** Nothing has been shown yet. That includes a completion of nothing but think tags, when those are hidden. */
  get isEmpty(): boolean {
    return this.#block === undefined
  }

  *append(text: string): Generator<AdapterChunk> {
    this.completion += text
    if ((this.#hasBegun ? text : text.trim()) === '') return
    const shown = this.#hasBegun ? text : this.#echo + this.completion
    this.#hasBegun = true
    yield* this.#write(this.#splitter?.push(shown) ?? [{ type: 'text', text: shown }])
  }

  *end(): Generator<AdapterChunk> {
    if (!this.#hasBegun) return
    yield* this.#write(this.#splitter?.flush() ?? [])
    yield* this.#endBlock()
  }

  *#write(pieces: AnswerPiece[]): Generator<AdapterChunk> {
    for (const { type, text } of pieces) {
      if (this.#block?.type !== type) {
        yield* this.#endBlock()
        this.#block = { type, text: '' }
        yield { type: 'block-start', index: ++this.#index, blockType: type }
      }
      this.#block.text += text
      yield { type: `${type}-delta`, index: this.#index, text }
    }
  }

  *#endBlock(): Generator<AdapterChunk> {
    if (this.#block) yield { type: 'block-end', index: this.#index, block: this.#block }
  }
}
