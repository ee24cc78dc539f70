import { createHash } from 'node:crypto'

const CHARACTERS_PER_TOKEN = 4
const REMEMBERED = 256

const digest = (text: string) => createHash('sha1').update(text).digest('base64')
const tokensIn = (characters: number) => Math.ceil(characters / CHARACTERS_PER_TOKEN)

/** Counts tokens as DeepSeek reports them. Its cache holds whole prefixes: each prompt, and each with its output. */
export class UsageMeter {
  #stored: { length: number; digest: string }[] = []

  measure(prompt: string, output: string, outputTokens: number) {
    const longestFirst = this.#stored.toSorted((a, b) => b.length - a.length)
    const hit = longestFirst.find(
      (prefix) => prefix.length <= prompt.length && prefix.digest === digest(prompt.slice(0, prefix.length)),
    )
    const added = [prompt, prompt + output].map((text) => ({ length: text.length, digest: digest(text) }))
    this.#stored = [...this.#stored, ...added].slice(-REMEMBERED)

    const promptTokens = tokensIn(prompt.length)
    const hitTokens = tokensIn(hit?.length ?? 0)
    return {
      prompt_tokens: promptTokens,
      completion_tokens: outputTokens,
      total_tokens: promptTokens + outputTokens,
      prompt_cache_hit_tokens: hitTokens,
      prompt_cache_miss_tokens: promptTokens - hitTokens,
      prompt_tokens_details: { cached_tokens: hitTokens },
    }
  }
}
