import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { OLDEST } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { zstdFrames } from '../core/log/containers.ts'

export const storedLog = (dsh, sessionId) =>
  until(() => globSync(join(dsh.home, 'sessions', '*', sessionId, 'session*.zstd'))[0], 'the log on disk')

/** Stores a generated log in dsh's home, beside that of the real session `neighbourId`. `makeText` is offered that log's format. */
export async function storeSession(dsh, neighbourId, id, makeText) {
  const neighbour = await storedLog(dsh, neighbourId)
  const folder = join(dirname(dirname(neighbour)), id)
  mkdirSync(folder)
  const text = makeText({
    format: Number(/\.v(\d+)\./.exec(basename(neighbour))?.[1] ?? 0),
    id,
    cwd: dsh.workspacePath,
  })
  const { version } = JSON.parse(text.slice(0, text.indexOf('\n')))
  writeFileSync(
    join(folder, `session${version > 0 ? `.v${version}` : ''}.jsonl.zstd`),
    Buffer.concat(zstdFrames(text, 20)),
  )
  return text
}

/** Also has dsh resume it, which puts it in the sidebar: on dsh 0.2.1, under Ungrouped. */
export async function plantSession(dsh, neighbourId, id, makeText) {
  await storeSession(dsh, neighbourId, id, makeText)
  if (dsh.release === OLDEST) await dsh.rpc('session.create', { workspaceId: await dsh.workspace(), sessionId: id })
  else await dsh.rpc('session.rename', { sessionId: id, title: id })
  return id
}
