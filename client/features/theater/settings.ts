// How the viewer likes to watch. It holds for every session, until the page is reloaded.
import { createSignal } from 'solid-js'
import { DEFAULT_MAX_PAUSE } from '../../../src/core/timeline/player.ts'
import type { Cue } from '../../../src/core/timeline/tape.ts'

export const [speed, setSpeed] = createSignal(1)
export const [maxPause, setMaxPause] = createSignal(DEFAULT_MAX_PAUSE)
export const [showsReasoning, setShowsReasoning] = createSignal(true)
export const [showsTools, setShowsTools] = createSignal(true)
export const [showsTimings, setShowsTimings] = createSignal(false)

export function isShown({ kind }: Cue): boolean {
  if (kind === 'reasoning') return showsReasoning()
  return (kind !== 'call' && kind !== 'result') || showsTools()
}
