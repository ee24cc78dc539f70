import { globSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as assert from 'uvu/assert'
import { ROOT } from '../../dev/paths.ts'
import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { rerunToEnd } from '../features/rerun/support.ts'
import { ask, willReply, willSuggest } from '../features/suggest/support.ts'

export const GEMINI = 'completion-gemini'
export const CHAT = 'chatmode'

/** Every route that a protocol file exports, so that a new one is tested without being listed. */
export async function allRoutes() {
  const files = globSync('src/{wire/status,features/**/*route?(s)}.ts', { cwd: ROOT })
  const modules = await Promise.all(files.map((file) => import(pathToFileURL(join(ROOT, file)).href)))
  return [...new Set(modules.flatMap(Object.values))].filter((value) => value?.name && value.method && value.input)
}

/** The profile patch that adds fixtures/probe.mjs to dsh. */
export const PROBE = { insert: [{ id: 'probe', name: import.meta.resolve('./fixtures/probe.mjs') }] }
export const probe = async (dsh, what) => (await dsh.request(`/probe/${what}`)).json()

export const getJson = async (dsh, path) => (await dsh.route(path)).json()

/** Reads a feed until a line passes `isLast`, and gives all the lines so far. */
export async function feedLines(dsh, path, isLast) {
  const response = await dsh.route(path)
  assert.is(response.status, 200, path)
  const lines = []
  let unfinished = ''
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    const parts = (unfinished + piece).split('\n')
    unfinished = parts.pop()
    lines.push(...parts.filter(Boolean).map((part) => JSON.parse(part)))
    if (lines.some(isLast)) break
  }
  return lines
}

/** Starts run number `run` as the editor does, and gives its turn. */
export async function completeRun(dsh, sessionId, run, prompt, settings) {
  assert.is((await postRun(dsh, sessionId, prompt, settings)).status, 200)
  return dsh.turnEnd(sessionId, run)
}

/** A new session in `mode`, or in dsh's own, that has answered `text`. */
export async function answeredSession(dsh, mode, text = 'An answer.') {
  const sessionId = await dsh.createSession(mode)
  willReply(dsh, { text })
  const turn = await (mode === PLAYGROUND ? completeRun(dsh, sessionId, 1, 'Begin.') : dsh.turn(sessionId, 'Begin.'))
  assert.match(turn.text ?? JSON.stringify(turn.reason), text)
  return sessionId
}

/** The main path of each feature on the host. `sessionId` is an `answeredSession` in dsh's own mode. */
export const USES = {
  playground: (dsh) => answeredSession(dsh, PLAYGROUND),
  gemini: (dsh) => answeredSession(dsh, GEMINI),
  chat: (dsh) => answeredSession(dsh, CHAT),
  async suggest(dsh, sessionId) {
    willSuggest(dsh, 'Go on, please.')
    assert.is((await ask(dsh, sessionId)).suggestion?.text, 'Go on, please.')
  },
  async preview(dsh, sessionId) {
    assert.match(JSON.stringify((await getJson(dsh, `frame?sessionId=${sessionId}`)).body), 'Begin.')
  },
  async rerun(dsh, sessionId) {
    willReply(dsh, { text: 'Another answer.' })
    const { samples } = await rerunToEnd(dsh, { sessionId, turn: 1, step: 1, attempt: 1 })
    assert.is(samples[0].answer?.text, 'Another answer.')
  },
  async theater(dsh, sessionId) {
    assert.match(JSON.stringify(await feedLines(dsh, `tape?sessionId=${sessionId}`, Boolean)), 'Begin.')
  },
}
