export const THINK_OPEN = '<think>'
export const THINK_CLOSE = '</think>'

export interface AnswerPiece {
  type: 'reasoning' | 'text'
  text: string
}

export const opensThought = (answer: string): boolean => answer.trimStart().startsWith(THINK_OPEN)

/** Ends a thought that was cut short, so that the model does not take the next round for a part of it. */
export function closeThought(answer: string): string {
  if (!opensThought(answer) || answer.includes(THINK_CLOSE)) return answer
  return `${answer}${answer.endsWith('\n') ? '' : '\n'}${THINK_CLOSE}`
}

/** Where an ending of `text` that may yet become the closing tag starts. */
function startOfUnfinishedClose(text: string): number {
  const ending = text.slice(-THINK_CLOSE.length)
  const unfinished = ending.slice(Math.max(0, ending.lastIndexOf('<')))
  return THINK_CLOSE.startsWith(unfinished) ? text.length - unfinished.length : text.length
}

/**
 * Splits a streamed answer into its thought and its text, without the tags and the whitespace that follows each.
 * Only a tag at the very start opens a thought. How the answer is cut into chunks makes no difference.
 */
export class ThinkSplitter {
  #phase: 'undecided' | AnswerPiece['type'] = 'undecided'
  #held = ''
  #followsTag = false

  push(chunk: string): AnswerPiece[] {
    const text = this.#held + chunk
    this.#held = ''
    if (this.#phase === 'text') return this.#piece(text)
    return this.#phase === 'reasoning' ? this.#readThought(text) : this.#readStart(text)
  }

  /** What was held back because it looked like the start of a tag. */
  flush(): AnswerPiece[] {
    return this.#piece(this.#held)
  }

  #readStart(text: string): AnswerPiece[] {
    const start = text.trimStart()
    if (start.startsWith(THINK_OPEN)) return this.#afterTag('reasoning', start.slice(THINK_OPEN.length))
    if (THINK_OPEN.startsWith(start)) {
      this.#held = text
      return []
    }
    this.#phase = 'text'
    return this.#piece(text)
  }

  #readThought(text: string): AnswerPiece[] {
    const close = text.indexOf(THINK_CLOSE)
    if (close >= 0) {
      return [...this.#piece(text.slice(0, close)), ...this.#afterTag('text', text.slice(close + THINK_CLOSE.length))]
    }
    const certain = startOfUnfinishedClose(text)
    this.#held = text.slice(certain)
    return this.#piece(text.slice(0, certain))
  }

  #afterTag(phase: AnswerPiece['type'], rest: string): AnswerPiece[] {
    this.#phase = phase
    this.#followsTag = true
    return this.push(rest)
  }

  #piece(raw: string): AnswerPiece[] {
    const text = this.#followsTag ? raw.trimStart() : raw
    if (text === '') return []
    this.#followsTag = false
    return [{ type: this.#phase === 'reasoning' ? 'reasoning' : 'text', text }]
  }
}
