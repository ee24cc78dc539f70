import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdFrames } from '../log/containers.ts'
import { OLDEST } from './releases.ts'
import { until } from './until.ts'

export const storedLog = (dsh, sessionId) =>
  until(() => globSync(join(dsh.home, 'sessions', '*', sessionId, 'session*.zstd'))[0], 'the log on disk')

/** Stores a generated log in dsh's home, beside that of the real session `neighbourId`. Gives its text. */
export async function storeSession(dsh, neighbourId, id, makeText) {
  const folder = join(dirname(dirname(await storedLog(dsh, neighbourId))), id)
  mkdirSync(folder)
  const text = makeText({ format: 0, id, cwd: dsh.workspacePath })
  writeFileSync(join(folder, 'session.jsonl.zstd'), Buffer.concat(zstdFrames(text, 20)))
  return text
}

/** Also has dsh resume it, which puts it in the sidebar: on dsh 0.2.1, under Ungrouped. */
export async function plantSession(dsh, neighbourId, id, makeText) {
  await storeSession(dsh, neighbourId, id, makeText)
  if (dsh.release === OLDEST) await dsh.rpc('session.create', { workspaceId: await dsh.workspace(), sessionId: id })
  else await dsh.rpc('session.rename', { sessionId: id, title: id })
  return id
}
