// What the endpoint writes when no reply is scripted: text drawn from n-gram models of the files in `corpus/`.
import { readFileSync } from 'node:fs'
import { sample, tokenize, trainModel } from './ngram.ts'
import type { Reply, RequestBody, Token } from './types.ts'

const corpus = (name: string) => readFileSync(new URL(`corpus/${name}.txt`, import.meta.url), 'utf8')

const rounds = corpus('rounds')
const partsOfRounds = (part: RegExp) => rounds.match(part)!.join('\n')

/** One model for each part of a Gemini Mode round, so that thinking ends in `</think>` and an answer in `User`. */
const models = {
  prose: trainModel(corpus('prose')),
  thinking: trainModel(partsOfRounds(/Gemini\n<think>.*?<\/think>/gs)),
  answer: trainModel(partsOfRounds(/<\/think>.*?\nUser/gs)),
}

function partAtEnd(prompt: string): keyof typeof models {
  const round = prompt.lastIndexOf('\nGemini\n')
  if (round < 0) return 'prose'
  return prompt.includes('</think>', round) ? 'answer' : 'thinking'
}

function* write(prompt: string, temperature: number, topP: number, random: () => number): Generator<Token, never> {
  const history = tokenize(prompt.slice(-200))
  let part = partAtEnd(prompt)
  while (true) {
    const distribution = models[part](history)
    const [text, probability] = distribution[sample(distribution, temperature, topP, random)]
    const top = distribution.slice(0, 20).map(([token, share]): [string, number] => [token, Math.log(share)])
    yield { text, logprob: Math.log(probability), top }
    history.push(text)
    if (text === '</think>') part = 'answer'
  }
}

/** The tokens that spell the first `length` characters; one that straddles the end keeps its whole spelling. */
function cut(tokens: Token[], length: number): Token[] {
  const kept: Token[] = []
  let left = length
  for (const token of tokens) {
    if (left <= 0) break
    kept.push({ ...token, token: token.text, text: token.text.slice(0, left) })
    left -= token.text.length
  }
  return kept
}

/** Continues a prompt up to a stop string or `max_tokens`. With a suffix, it fills the gap with one sentence. */
export function complete(body: RequestBody, random: () => number): Reply {
  const stops: string[] = [body.stop ?? []].flat().filter(Boolean)
  const reach = Math.max(0, ...stops.map((stop) => stop.length))
  const writer = write(body.prompt ?? '', body.temperature ?? 1, body.top_p ?? 1, random)
  const tokens: Token[] = []
  let length = 0
  let tail = ''
  while (tokens.length < (body.max_tokens ?? 16)) {
    const token = writer.next().value
    tokens.push(token)
    length += token.text.length
    tail = (tail + token.text).slice(-(reach + token.text.length))
    const matches = stops.map((stop) => tail.indexOf(stop)).filter((at) => at >= 0)
    if (matches.length > 0) return { text: cut(tokens, length - tail.length + Math.min(...matches)), finish: 'stop' }
    if (body.suffix && /[.。]/.test(token.text)) return { text: tokens, finish: 'stop' }
  }
  return { text: tokens, finish: 'length' }
}

/** A few sentences of prose that follow `opening`. */
export function muse(opening: string, random: () => number): string {
  let text = opening
  for (const token of write(opening, 0.7, 0.95, random)) {
    text += token.text
    if (text.length > 400 || (text.length > 80 && /[.。]/.test(token.text))) break
  }
  return text
}
