import { openSession, openTab } from '../../rig/browser.ts'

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
