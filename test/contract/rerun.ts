import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { answeredSession, GEMINI } from '../e2e/faults-support.ts'
import { chatBodies } from '../features/preview/support.ts'
import { getRerun, rerunToEnd } from '../features/rerun/support.ts'
import { storedLog } from '../rig/stored-sessions.ts'
import { requestsOf } from './every-release.ts'

const read = (id, name) => ({ id, name: 'read', arguments: { file_path: name } })

export function rerunContract(test) {
  test('a rerun sends the recorded body, keeps an edited one valid, runs no tool and leaves the log as it was', async (dsh) => {
    const sessionId = await dsh.createSession()
    await dsh.rpc('session.rename', { sessionId, title: 'To be rerun' })
    for (const name of ['a', 'b']) writeFileSync(join(dsh.workspacePath, name), `Text of ${name}`)
    dsh.endpoint.script(
      { reasoning: 'Both.', toolCalls: [read('call_a', 'a'), read('call_b', 'b')] },
      { text: 'Read.' },
    )
    await dsh.turn(sessionId, 'Read a and b.')
    const recorded = chatBodies(dsh).at(-1)
    // A restart makes dsh finish writing the log, and has the rerun read a session that is not live.
    await dsh.restart()
    const logPath = await storedLog(dsh, sessionId)
    const logBefore = readFileSync(logPath)

    const place = { sessionId, turn: 1, step: 2, attempt: 1 }
    const [{ part }] = (await getRerun(dsh, 'rerun-parts', { ...place, search: 'text of a' })).rows
    const write = { name: 'write', arguments: '{"file_path":"a","content":"Overwritten"}' }
    dsh.endpoint.reset()
    dsh.endpoint.script({ reasoning: 'Hm.', toolCalls: [write] }, { status: 503 }, { text: 'Only b.' })
    const variants = [{ name: 'A', edits: [{ kind: 'drop', part }], settings: { temperature: 0.5 } }]
    const { samples, sent } = await rerunToEnd(dsh, place, { variants })

    const [original, edited] = chatBodies(dsh)
    assert.deepEqual(original, recorded)
    const ids = JSON.stringify(edited.messages).match(/call_[ab]/g)
    assert.deepEqual([ids, edited.temperature], [['call_b', 'call_b'], 0.5])
    assert.deepEqual(
      samples.map(({ answer }) => [answer.reasoning, answer.text, answer.toolCalls]),
      [
        ['Hm.', '', [write]],
        ['', 'Only b.', []],
      ],
    )
    assert.deepEqual([sent, dsh.endpoint.requests.length], [3, 3])
    assert.ok(dsh.endpoint.requests.every(({ body }) => !('dsh_session_log' in body)))
    assert.equal(readFileSync(join(dsh.workspacePath, 'a'), 'utf8'), 'Text of a')
    assert.ok(readFileSync(logPath).equals(logBefore))
  })

  test('a rerun of a Playground or a Gemini attempt sends its recorded body, and adds no event', async (dsh) => {
    for (const mode of [PLAYGROUND, GEMINI]) {
      const sessionId = await answeredSession(dsh, mode)
      const answers = async () =>
        (await dsh.events(sessionId)).filter(({ type }) => /^(assistant|turn|step)\//.test(type))
      const before = await answers()
      dsh.endpoint.script({ text: ' Again.', when: ({ kind }) => kind === 'completion' })
      const { samples } = await rerunToEnd(dsh, { sessionId, turn: 1, step: 1, attempt: 1 })
      const [recorded, sent] = requestsOf(dsh, 'completion').slice(-2)
      assert.deepEqual([sent.body, samples[0].answer.text], [recorded.body, ' Again.'])
      assert.deepEqual(await answers(), before)
    }
  })
}
