export { forgetShowings } from './showing.ts'
export { TheaterTab } from './tab.tsx'
