import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as assert from 'uvu/assert'
import { until } from '../../dev/until.ts'
import { readFeed } from './every-release.ts'

const read = (dsh, id) => dsh.json(`probe-read?id=${id}`)
const activity = (dsh) => dsh.json('probe-activity')

/** What dsh has saved of a session for its list: in a file of the session's own, or on dsh 0.1.0 in one file for all. */
function savedForList(dsh, id) {
  const cache = join(dsh.home, 'storages', 'session_projcache')
  const parsed = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined)
  const record = parsed(join(cache, 'sessions', `${id}.json`))?.record ?? parsed(`${cache}.json`)?.tables.sessions?.[id]
  return { title: record?.rows.title?.val, lastPromptAt: record?.rows.sessionListMetadata?.val.lastPromptAt }
}

const lastAttempt = ({ lines }) => lines.at(-1)?.turns.at(-1)?.attempts.at(-1)

export function sessionContract(test) {
  test('a session with reasoning, a tool call and a retry reads the same', async (dsh) => {
    const id = await dsh.createSession()
    dsh.endpoint.script(
      { reasoning: ['Ask ', 'it.'], toolCalls: [{ name: 'ping', arguments: '{}' }] },
      { status: 500 },
      { text: ['It ', 'said ', 'pong.'] },
    )
    await dsh.turn(id, 'Is it there?', 'request-1')
    const { presetId, turns } = await read(dsh, id)
    assert.is(presetId, 'standard')
    const attempts = [
      ['completed', 'Ask it.|{}'],
      ['failed', ''],
      ['completed', 'It said pong.'],
    ]
    assert.equal(turns, [{ inherited: false, prompts: [['Is it there?', 'request-1']], attempts, end: 'completed' }])
    assert.equal((await activity(dsh)).turnEnds.at(-1), {
      sessionId: id,
      turn: 1,
      reason: 'completed',
      subagent: false,
    })
  })

  test('a follower sees each delta once, whether it came before the turn or in the middle', async (dsh) => {
    const id = await dsh.createSession()
    const early = await readFeed(dsh, `probe-follow?id=${id}`)
    const release = Promise.withResolvers()
    dsh.endpoint.script({ text: ['one ', 'two ', 'three'], hold: { after: 2, until: release.promise } })
    await dsh.prompt(id, 'Count.')
    await until(() => lastAttempt(early)?.[1] === 'one two ')
    const joined = await readFeed(dsh, `probe-follow?id=${id}`)
    assert.equal(await until(() => lastAttempt(joined)), ['streaming', 'one two '])
    release.resolve()
    for (const feed of [early, joined]) {
      await until(() => feed.lines.at(-1).turns[0].end)
      assert.equal(lastAttempt(feed), ['completed', 'one two three'])
      assert.is(feed.lines.at(-1).deltas, 3)
      await feed.close()
    }
    await until(async () => (await activity(dsh)).followers === 0, 'the host to let go of both readers')
  })

  test("dsh's cancel keeps the text so far", async (dsh) => {
    const id = await dsh.createSession()
    dsh.endpoint.script({ text: ['Half ', 'more'], hold: { after: 1 } })
    await dsh.prompt(id, 'Go.')
    await until(async () => (await read(dsh, id)).deltas === 1)
    await dsh.rpc('session.cancel', { sessionId: id })
    await dsh.turnEnd(id, 1)
    const [{ attempts, end }] = (await read(dsh, id)).turns
    assert.equal([attempts, end], [[['cancelled', 'Half ']], 'aborted'])
  })

  test("a fork's copied turns are marked as inherited", async (dsh) => {
    const parent = await dsh.createSession()
    await dsh.turn(parent, 'First.')
    const { sessionId } = await dsh.rpc('session.fork', { sessionId: parent })
    await dsh.turn(sessionId, 'Second.')
    const { turns } = await read(dsh, sessionId)
    assert.equal(
      turns.map(({ inherited }) => inherited),
      [true, false],
    )
  })

  test('the list tells a blank session from a used one', async (dsh) => {
    const [blank, used] = [await dsh.createSession(), await dsh.createSession()]
    await dsh.turn(used, 'Name me.')
    const listed = (id) => dsh.json('probe-list').then((all) => all.find((summary) => summary.id === id))
    await until(async () => (await listed(used)).title)
    assert.equal([(await listed(blank)).blank, (await listed(used)).blank], [true, false])
  })

  test('after a restart the list has titles, forks too, newest first, and knows the blank', async (dsh) => {
    const [first, second, blank] = [await dsh.createSession(), await dsh.createSession(), await dsh.createSession()]
    await dsh.turn(first, 'First one.')
    const { sessionId: fork } = await dsh.rpc('session.fork', { sessionId: first })
    const titles = new Map([
      [fork, 'The fork'],
      [second, 'The second'],
      [first, 'The first'],
    ])
    for (const [sessionId, title] of titles) {
      // Named ahead of a turn, at whose end dsh saves the title for its list.
      await dsh.rpc('session.rename', { sessionId, title })
      const promptedAt = Date.now()
      await dsh.turn(sessionId, 'Go on.')
      // dsh saves in the background, and does not wait for that when it stops.
      await until(() => {
        const saved = savedForList(dsh, sessionId)
        return saved.title === title && saved.lastPromptAt >= promptedAt
      }, `dsh to save "${title}"`)
    }
    await dsh.restart()
    const listed = (await dsh.json('probe-list')).filter(
      ({ id, blank: isBlank }) => titles.has(id) || (id === blank && !isBlank),
    )
    assert.equal(
      listed.map(({ title }) => title),
      ['The first', 'The second', 'The fork'],
    )
  })

  test('an unknown session cannot be read or prompted', async (dsh) => {
    assert.is((await dsh.route('probe-read?id=session-none')).status, 404)
    const refusal = await dsh.route('probe-prompt', { id: 'session-none', text: 'Hello', requestId: 'r' })
    assert.match((await refusal.json()).error.message, 'session-none')
  })

  test('after a restart, reading resumes nothing, and a prompt resumes under its own request id', async (dsh) => {
    const id = await dsh.createSession()
    await dsh.turn(id, 'Before.')
    const before = await read(dsh, id)
    await dsh.restart()
    assert.equal(await read(dsh, id), before)
    const feed = await readFeed(dsh, `probe-follow?id=${id}`)
    assert.equal((await activity(dsh)).live, [])

    await dsh.json('probe-prompt', { id, text: ' After.\n', requestId: 'chosen-id' })
    const turn = await until(() => feed.lines.at(-1)?.turns.find(({ end }, index) => index === 1 && end))
    assert.equal([turn.prompts, turn.end], [[[' After.\n', 'chosen-id']], 'completed'])
    await feed.close()
  })
}
