// A plugin that offers the operations of src/harness/ as routes, so that the suite can call each one on every dsh.
import * as v from 'valibot'
import { isPrompt, textOf } from '../../src/core/log/index.ts'
import { readCredential } from '../../src/harness/environment.ts'
import { serveFeed } from '../../src/harness/feed.ts'
import { openFileStore } from '../../src/harness/files.ts'
import { HTTP_SERVICES, serve } from '../../src/harness/http.ts'
import { promptSession } from '../../src/harness/prompt.ts'
import { deepSeekRouteUrl } from '../../src/harness/providers.ts'
import { createSessions } from '../../src/harness/sessions.ts'
import { SessionId, unknownSession } from '../../src/wire/route.ts'

const InSession = v.object({ id: SessionId })
const get = (name, input = v.object({})) => ({ name: `probe-${name}`, method: 'GET', input })
const post = (name, entries) => ({ name: `probe-${name}`, method: 'POST', input: v.object(entries) })

/** What a session must look like whichever dsh holds it. */
const outline = ({ presetId, turns, deltas }) => ({
  presetId,
  deltas: deltas.length,
  turns: turns.map(({ inherited, messages, attempts, end }) => ({
    inherited,
    prompts: messages.flatMap(({ message }) =>
      isPrompt(message) ? [[textOf(message.content), message.source.rpcId]] : [],
    ),
    attempts: attempts.map(({ outcome, blocks }) => [outcome, blocks.map(({ text }) => text).join('|')]),
    end: end?.kind,
  })),
})

function serveSessions(ctx) {
  const sessions = createSessions(ctx)
  const turnEnds = []
  let followers = 0
  sessions.onTurnEnd((end) => turnEnds.push(end))

  serve(ctx, get('list'), () => sessions.list())
  serve(ctx, get('activity'), () => ({
    turnEnds,
    followers,
    live: ctx
      .get('agents')
      .list()
      .map(({ id }) => id),
  }))
  serve(ctx, get('read', InSession), async ({ id }) => {
    const log = await sessions.read(id)
    if (!log) throw unknownSession(id)
    return outline(log)
  })
  serveFeed(ctx, get('follow', InSession), async ({ id }, wake) => {
    const { log, stop } = await sessions.follow(id, wake)
    let sent
    followers++
    return {
      next: () => (sent === (sent = JSON.stringify(outline(log))) ? undefined : outline(log)),
      close() {
        followers--
        stop()
      },
    }
  })
  serve(ctx, post('prompt', { id: SessionId, text: v.string(), requestId: v.string() }), async (prompt) => {
    await promptSession(ctx, prompt.id, prompt.text, prompt.requestId)
    return {}
  })
}

export function apply(rowCtx) {
  rowCtx.inject([...HTTP_SERVICES, 'agents', 'sessionQuery', 'tools'], (ctx) => {
    serveSessions(ctx)
    serve(ctx, get('environment'), async () => ({
      key: await readCredential(ctx, 'DEEPSEEK_API_KEY'),
      unset: await readCredential(ctx, 'NO_SUCH_KEY'),
      routeUrl: deepSeekRouteUrl(ctx),
    }))
    const notes = openFileStore(ctx, 'probe', v.string())
    serve(ctx, post('note', { text: v.string() }), async ({ text }) => {
      await notes.update('note', () => text)
      return { text: await notes.read('note') }
    })
    // Another plugin's tool, which every mode inherits unless it says otherwise.
    const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
    const parameters = { type: 'object', properties: {} }
    ctx.tools.register({ name: 'ping', description: 'Answers pong.', parameters, output, execute: async () => 'pong' })
  })
}
