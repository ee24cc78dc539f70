/** Tokens with their probabilities, likeliest first. */
export type Distribution = [token: string, probability: number][]

/** How many earlier tokens a prediction can depend on. */
const CONTEXT = 3
const WIDTH = 40
/** The share of probability that a context leaves to the next shorter one, by its length. */
const BACK_OFF = [0, 0.02, 0.2, 0.3]

/** Word-sized pieces that join to `text`. As in real vocabularies, a space belongs to the word after it. */
export function tokenize(text: string): string[] {
  return text.match(/<\/?think>|\*\*| ?[A-Za-z']+| ?\d| ?\S|\s/gu) ?? []
}

const keyOf = (context: string[]) => context.join('\0')

/** An interpolated n-gram model of `corpus`, as a function from the tokens so far to the next token's distribution. */
export function trainModel(corpus: string): (history: string[]) => Distribution {
  const followers = new Map<string, string[]>()
  const tokens = tokenize(corpus)
  tokens.forEach((token, at) => {
    for (let length = 0; length <= Math.min(CONTEXT, at); length++) {
      const key = keyOf(tokens.slice(at - length, at))
      if (!followers.has(key)) followers.set(key, [])
      followers.get(key)!.push(token)
    }
  })

  const known = new Map<string, Distribution>()
  function predict(context: string[]): Distribution {
    const key = keyOf(context)
    const seen = followers.get(key)
    if (!seen) return predict(context.slice(1))
    if (!known.has(key)) {
      const shorter = context.length > 0 ? predict(context.slice(1)) : []
      known.set(key, blend(seen, shorter, BACK_OFF[context.length]))
    }
    return known.get(key)!
  }
  return (history) => predict(history.slice(-CONTEXT))
}

function blend(seen: string[], shorter: Distribution, backOff: number): Distribution {
  const weights = new Map(shorter.map(([token, probability]) => [token, probability * backOff]))
  for (const token of seen) weights.set(token, (weights.get(token) ?? 0) + (1 - backOff) / seen.length)
  return normalize([...weights].sort((a, b) => b[1] - a[1]).slice(0, WIDTH))
}

function normalize(weights: Distribution): Distribution {
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0)
  return weights.map(([token, weight]) => [token, weight / total])
}

/** The index of a token drawn from `distribution` at this temperature, within the nucleus `topP`. */
export function sample(distribution: Distribution, temperature: number, topP: number, random: () => number): number {
  if (temperature === 0) return 0
  const best = distribution[0][1]
  let total = 0
  const cumulative = distribution.map(([, probability]) => (total += (probability / best) ** (1 / temperature)))
  const nucleus = cumulative.find((mass) => mass >= total * topP)!
  const draw = random() * nucleus
  return cumulative.findIndex((mass) => mass >= draw)
}
