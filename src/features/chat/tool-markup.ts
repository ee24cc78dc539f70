/** How models open a tool call. A server that was offered no tools leaves that in the reply's text. */
const OPENINGS = [
  // DeepSeek's DSML, and the tokens of its earlier models and of Kimi.
  /<\/?\s{0,2}[|｜]{1,2}\s{0,2}DSML\s{0,2}[|｜]/,
  /<[|｜]\s?tool[▁_]calls?[▁_](?:section[▁_])?begin/,
  // Qwen, GLM, MiniMax and Claude.
  /<(?:\w{1,12}:)?(?:tool_calls?|tool_use|function_calls?)>/,
  /<(?:\w{1,12}:)?invoke name=|<function=\w/,
  // Mistral, Llama and gpt-oss.
  /\[TOOL_CALLS\]|<\|python_tag\|>|<\|channel\|>\w{1,12} to=/,
]

export const holdsToolMarkup = (text: string): boolean => OPENINGS.some((opening) => opening.test(text))
