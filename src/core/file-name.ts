/** The name of the file under `$DSH_HOME/promptlab/` that holds a key's value. No key can lead out of its folder. */
export const fileNameOf = (key: string): string =>
  `${key.replace(/[^\w-]/g, (char) => `~${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}.json`
