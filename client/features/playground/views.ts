import branchesCss from './branches.css'
import editorCss from './editor/editor.css'
import logprobCss from './logprob/logprob.css'
import playgroundCss from './playground.css'

export { CompletionTab } from './completion-tab.tsx'
export { FirstPrompt } from './first-prompt.tsx'
export { LogprobTab } from './logprob/logprob-tab.tsx'

/** The styles of all three views. */
export const playgroundStyles = playgroundCss + editorCss + branchesCss + logprobCss
