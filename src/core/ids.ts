// The ids of our modes and provider routes. Users' session logs hold them, so they never change.
export const PLAYGROUND_MODE = 'completion-plan-b'
export const PLAYGROUND_ROUTE = 'completion-beta'
export const GEMINI_MODE = 'completion-gemini'
export const GEMINI_ROUTE = 'completion-gemini'
export const CHAT_MODE = 'chatmode'
