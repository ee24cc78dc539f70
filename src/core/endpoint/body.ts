export interface CompletionParams {
  model: string
  prompt: string
  /** The text after the gap, to fill in the middle. */
  suffix?: string
  maxTokens: number
  temperature?: number
  topP?: number
  /** The strings themselves, with escapes already read. */
  stops: string[]
  /** Alternatives to report at each position. 0 asks for no probabilities at all. */
  candidates: number
}

export interface CompletionBody {
  model: string
  prompt: string
  suffix?: string
  max_tokens: number
  temperature?: number
  top_p?: number
  stop?: string[]
  logprobs?: number
  stream: true
  stream_options: { include_usage: true }
}

/** The JSON that goes upstream. What is unused is left out: DeepSeek refuses `stop: []`, and vLLM any `suffix`. */
export function completionBody(params: CompletionParams): CompletionBody {
  const { model, prompt, suffix, maxTokens, temperature, topP, stops, candidates } = params
  return {
    model,
    prompt,
    ...(suffix ? { suffix } : {}),
    max_tokens: maxTokens,
    ...(temperature === undefined ? {} : { temperature }),
    ...(topP === undefined ? {} : { top_p: topP }),
    ...(stops.length > 0 ? { stop: stops } : {}),
    ...(candidates > 0 ? { logprobs: candidates } : {}),
    stream: true,
    stream_options: { include_usage: true },
  }
}
