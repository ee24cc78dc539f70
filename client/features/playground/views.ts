export { CompletionTab } from './completion-tab.tsx'
export { FirstPrompt } from './first-prompt.tsx'
export { LogprobTab } from './logprob/logprob-tab.tsx'
