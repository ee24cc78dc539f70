export { forgetSessionStates as forgetShowings } from './session-state.ts'
export { TheaterTab } from './tab.tsx'
