import assert from 'node:assert/strict'
import { completionBody, type CompletionParams } from '../../src/core/endpoint/body.ts'
import { CompletionError } from '../../src/core/endpoint/failure.ts'
import { streamCompletion } from '../../src/core/endpoint/stream.ts'
import type { Target } from '../../src/core/endpoint/target.ts'
import { complete, indices, piecesOf } from '../core/endpoint/support.ts'

const STORY = 'Once upon a time, in a village at the edge of the sea, there was a'
const FOXES = `${'a🦊b 狐狸 '.repeat(6)}a`

/** Each check throws where the endpoint would break the playground, and otherwise says what it saw. */
export function checksOf(target: Target, model: string): Record<string, () => Promise<string>> {
  const defaults = { model, prompt: STORY, maxTokens: 16, temperature: 0, stops: [], candidates: 0 }
  const run = (params: Partial<CompletionParams> = {}) => complete(target, { ...defaults, ...params })

  return {
    async streaming() {
      const { table, chunks, end } = await run()
      assert.ok(table.text, 'no text came')
      assert.ok(chunks > 1, 'the text came all at once')
      return `${chunks} chunks from ${end.model ?? model}: ${JSON.stringify(table.text)}`
    },

    async max_tokens() {
      const { end } = await run({ maxTokens: 3 })
      assert.equal(end.reason, 'length', `3 tokens ended with "${end.reason}"`)
      return '3 tokens end with "length"'
    },

    async stops() {
      const { text } = (await run()).table
      const stop = text.slice(text.length >> 1).slice(0, 8)
      const { table, end } = await run({ stops: ['\u0007never', stop], candidates: 2 })
      assert.equal(end.reason, 'stop', `${JSON.stringify(stop)} did not end the run`)
      assert.equal(table.text, text.slice(0, text.indexOf(stop)))
      return `${JSON.stringify(stop)} is cut from the text`
    },

    async logprobs() {
      // Not at temperature 0, where DeepSeek flattens them. Nor is the text checked for gaps, as it is random.
      const { table } = await run({ temperature: 0.7, candidates: 5 })
      const known = indices(table).filter((index) => !Number.isNaN(table.logprob(index)))
      assert.ok(known.length > 0, 'no probabilities came')
      for (const index of known) {
        const candidates = table.candidates(index)
        const mass = candidates.reduce((sum, { logprob }) => sum + (Math.exp(logprob) || 0), 0)
        assert.ok(candidates.length > 1 && candidates.length <= 6, `token ${index} has ${candidates.length} candidates`)
        assert.ok(mass < 1.01, `the candidates of token ${index} add up to ${mass}`)
      }
      return `${known.length} of ${table.count} tokens, perplexity ${Math.exp(-table.meanLogprob()).toFixed(2)}`
    },

    async 'CJK and emoji'() {
      const { table } = await run({ prompt: FOXES, maxTokens: 13, candidates: 3 })
      const pieces = piecesOf(table)
      assert.match(table.text, /^🦊b 狐/u, `the model did not repeat the pattern: ${JSON.stringify(table.text)}`)
      assert.equal(pieces[0], '🦊', `the tokens are ${JSON.stringify(pieces)}`)
      assert.equal(pieces[table.indexAt(2)], 'b', `the tokens are ${JSON.stringify(pieces)}`)
      return pieces.join('|')
    },

    async usage() {
      const first = (await run({ maxTokens: 4 })).end.usage
      const again = (await run({ maxTokens: 4 })).end.usage
      assert.ok(first && again, 'no usage came')
      assert.equal(again.outputTokens, 4)
      const [prompt, repeated] = [first, again].map((usage) => usage.inputTokens + (usage.cacheReadTokens ?? 0))
      assert.ok(prompt > 0 && prompt === repeated, `one prompt counts as ${prompt} tokens, then as ${repeated}`)
      return `${prompt} tokens in, ${again.cacheReadTokens ?? 0} of them from the cache on a repeat`
    },

    async cancel() {
      const stop = new AbortController()
      const body = completionBody({ ...defaults, maxTokens: 512 })
      async function stopAtFirstText() {
        for await (const _ of streamCompletion(target, body, stop.signal)) stop.abort()
      }
      await assert.rejects(stopAtFirstText, { code: 'ABORTED' })
      await run({ maxTokens: 1 })
      return 'the stream ends, and the next run is served'
    },

    async suffix() {
      try {
        const { table } = await run({ prompt: 'def add(a, b):\n    total =', suffix: '\n    return total\n' })
        return `accepted: ${JSON.stringify(table.text)}`
      } catch (error) {
        if (error instanceof CompletionError && error.code === 'INVALID_REQUEST') return `refused: ${error.message}`
        throw error
      }
    },
  }
}
