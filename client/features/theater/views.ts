export { forgetSessionStates } from './session-state.ts'
export { TheaterTab } from './tab.tsx'
