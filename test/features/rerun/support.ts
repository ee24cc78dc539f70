import assert from 'node:assert/strict'
import { until } from '../../../dev/until.ts'
import { attemptsOf, chatBodies } from '../preview/support.ts'

const NO_TOOL = { kind: 'first-tool', tool: null }

/** Gives the `Response`. By default it asks for one call of the original. */
export const startRerun = (dsh, place, order = {}) =>
  dsh.route('rerun-start', { ...place, variants: [], calls: 1, outcome: NO_TOOL, ...order })

export const getRerun = async (dsh, name, query) => (await dsh.route(`${name}?${new URLSearchParams(query)}`)).json()

export const rerunEnd = (dsh, address) =>
  until(async () => {
    const rerun = await getRerun(dsh, 'rerun', address)
    return !rerun.isRunning && rerun
  }, 'the rerun to end')

export async function rerunToEnd(dsh, place, order?) {
  const { id, error } = await (await startRerun(dsh, place, order)).json()
  assert.ok(id, error?.message)
  return rerunEnd(dsh, { ...place, id })
}

/** Reruns every attempt of a session once, unedited, and gives the bodies that the endpoint got for that. */
export async function rerunBodies(dsh, sessionId) {
  dsh.endpoint.reset()
  for (const { turn, step, attempt } of await attemptsOf(dsh, sessionId)) {
    await rerunToEnd(dsh, { sessionId, turn, step, attempt })
  }
  return chatBodies(dsh)
}
