import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../../../dev/until.ts'
import { openSession } from '../../rig/browser.ts'

export const PLANTED_KEY = ['sk', '7f3a9c1e5b2d4f6a8c0e1b3d5f7a9c2e'].join('-')
export const MARKUP = `<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> $(touch pwned) \`id\` '\nJSON\n`

/** dsh 0.2.1 adds two fields to a body after it has made it. The preview gives them apart from the body. */
const withoutExtensions = ({ dsh_plugin_packages: _packages, dsh_session_log: _log, ...body }) => body

export const chatBodies = (dsh, isWanted = () => true) =>
  dsh.endpoint.requests
    .filter((request) => request.kind === 'chat' && isWanted(request))
    .map(({ body }) => withoutExtensions(body))

export async function get(dsh, name, query) {
  return (await dsh.route(`${name}?${new URLSearchParams(query)}`)).json()
}

export const attemptsOf = async (dsh, sessionId) => (await get(dsh, 'frame-attempts', { sessionId })).attempts

/** The answer of the `frame` route for every attempt of a session. */
export async function rebuiltRequestsOf(dsh, sessionId) {
  const attempts = await attemptsOf(dsh, sessionId)
  return Promise.all(attempts.map(({ turn, step, attempt }) => get(dsh, 'frame', { sessionId, turn, step, attempt })))
}

/** Cancels a turn in mid-answer if `reply` has a `hold`, and else as soon as the endpoint has the request. */
export async function cancelledTurn(dsh, sessionId, turn, text, reply) {
  const before = dsh.endpoint.requests.length
  dsh.endpoint.script({ when: ({ kind }) => kind !== 'title', ...reply })
  await dsh.prompt(sessionId, text)
  await until(() => dsh.endpoint.requests.slice(before).some(({ kind }) => kind !== 'title'))
  if (reply.hold) await dsh.streamed(sessionId, reply.text.split(' ', reply.hold.after).join(' '))
  await dsh.rpc('session.cancel', { sessionId })
  // After a cancel before the first chunk, dsh 0.1.0 may log no end of the turn.
  const isStepEnd = ({ type, data }) => type === 'step/end' && data.turn === turn
  await until(async () => (await dsh.events(sessionId)).some(isStepEnd))
}

const isSummaryCall = ({ said }) => /compaction|summar/i.test(said.at(-1).text)

/**
 * A session with reasoning, parallel calls, an empty result, a retry, two cancels, a model switch and a compaction.
 * `sent` holds the bodies that the endpoint got for its steps, and `wire` the same with the fields that dsh added.
 */
export async function eventfulSession(dsh) {
  const sessionId = await dsh.createSession()
  writeFileSync(join(dsh.workspacePath, 'notes.txt'), `The port is 8080.\nDEEPSEEK_API_KEY=${PLANTED_KEY}\n`)
  dsh.endpoint.reset()
  dsh.endpoint.script(
    {
      reasoning: 'Two things are needed, and neither depends on the other.',
      text: 'Let me look.',
      toolCalls: [
        { id: 'call_notes', name: 'read', arguments: { file_path: 'notes.txt' } },
        { id: 'call_quiet', name: 'quiet', arguments: {} },
      ],
    },
    { reasoning: 'The notes name it.', text: 'The port is 8080. 端口是 8080。' },
    { status: 500, message: 'Try again.' },
    { text: 'It stays text.' },
  )
  await dsh.turn(sessionId, 'Which port do the notes name?')
  await dsh.turn(sessionId, MARKUP)
  await cancelledTurn(dsh, sessionId, 3, 'Count to ten.', { text: 'One two three four', hold: { after: 2 } })
  await cancelledTurn(dsh, sessionId, 4, 'Never mind.', { delayMs: 60_000 })
  const route = { sessionId, provider: 'deepseek-official' }
  await dsh.rpc('session.selectModel', { ...route, model: 'deepseek-v4-pro', reasoningEffort: 'off' })
  dsh.endpoint.script({ text: 'A long one it is.' })
  await dsh.prompt(sessionId, `Read this. ${'Some words to fill the window with. '.repeat(200)}`)
  await dsh.turnEnd(sessionId, 5)
  dsh.endpoint.script(
    { status: 400, message: "This model's maximum context length is 1000 tokens." },
    { text: 'The user asked about a port.', when: isSummaryCall },
    { text: 'Still 8080.' },
  )
  await dsh.prompt(sessionId, 'And the port again?')
  await dsh.turnEnd(sessionId, 6)
  const wire = dsh.endpoint.requests
    .filter((each) => each.kind === 'chat' && !isSummaryCall(each))
    .map(({ body }) => body)
  return { sessionId, sent: wire.map(withoutExtensions), wire }
}

export const QUIET_TOOL = [
  { insert: [{ id: 'quiet', name: import.meta.resolve('../../e2e/fixtures/quiet-tool.mjs') }] },
]

export async function openPreview(page, dsh, sessionId, name = 'Request preview') {
  await openSession(page, dsh, sessionId)
  await page.getByRole('button', { name }).click()
  const dialog = page.getByRole('dialog', { name })
  await dialog.locator('.pl-preview-row').first().waitFor()
  return dialog
}
