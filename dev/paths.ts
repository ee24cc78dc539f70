import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '..')
export const ARTIFACTS = join(ROOT, 'test', '.artifacts')

const scratchFolders: string[] = []
process.on('exit', () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })),
)

/** An empty folder outside the checkout, removed when the process ends. */
export function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'promptlab-')))
  scratchFolders.push(folder)
  return folder
}
