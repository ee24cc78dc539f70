import { type Component, createSignal, onCleanup } from 'solid-js'

const [settingsBlocks, setSettingsBlocks] = createSignal<Component[]>([])
export { settingsBlocks }

/** Shows a feature's own settings on our Settings page for as long as the current owner lives. */
export function addSettingsBlock(block: Component): void {
  setSettingsBlocks((blocks) => [...blocks, block])
  onCleanup(() => setSettingsBlocks((blocks) => blocks.filter((other) => other !== block)))
}
