import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdFrames } from '../log/containers.ts'
import { openSession, openTab } from '../rig/browser.ts'
import { until } from '../rig/until.ts'

export const storedLog = (dsh, sessionId) =>
  until(() => globSync(join(dsh.home, 'sessions', '*', sessionId, 'session*.zstd'))[0], 'the log on disk')

/** Stores a generated log in dsh's home, beside that of the real session `neighbourId`. */
export async function plantSession(dsh, neighbourId, id, makeText) {
  const folder = join(dirname(dirname(await storedLog(dsh, neighbourId))), id)
  mkdirSync(folder)
  const text = makeText({ format: 0, id, cwd: dsh.workspacePath })
  writeFileSync(join(folder, 'session.jsonl.zstd'), Buffer.concat(zstdFrames(text, 20)))
  await dsh.rpc('session.create', { workspaceId: await dsh.workspace(), sessionId: id })
  return id
}

export async function openTheater(page, dsh, sessionId, title, tab = 'Theater') {
  await openSession(page, dsh, sessionId, title)
  await openTab(page, tab)
  await page.locator('.pl-th-row').first().waitFor()
}

export const button = (page, name) => page.locator('.pl').getByRole('button', { name, exact: true })

/** What a stage shows, as `kind: text` for each row. */
export const stage = (page, deck = 0) =>
  page
    .locator(`[data-deck="${deck}"] .pl-th-cue`)
    .evaluateAll((cues) => cues.map((cue) => `${cue.dataset.kind}: ${cue.querySelector('.pl-th-text').textContent}`))

export const newest = async (page, deck) => (await stage(page, deck)).at(-1)

export async function press(page, ...keys) {
  await page.locator('.pl-th-scroller').first().focus()
  for (const key of keys) await page.keyboard.press(key)
}

export async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([Uint8Array.fromBase64(base64)], name))
      return transfer
    },
    [name, Buffer.from(content).toString('base64')],
  )
  for (const type of ['dragenter', 'dragover', 'drop'])
    await page.locator('.pl-th-drop').dispatchEvent(type, { dataTransfer })
}
