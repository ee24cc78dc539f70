// Ways of setting dsh up that change what a mode has to do.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as assert from 'uvu/assert'
import { installedBundle } from '../../dev/bundle.ts'
import { scratch } from '../../dev/paths.ts'
import { CURRENT, OLDEST } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { startDsh } from '../rig/dsh.ts'
import { onEveryDsh, PROBE_ROW, requestsOf } from './every-release.ts'

/** Up to 0.1.5, another plugin's mode is a folder. */
function olderModeContract(test) {
  test('a mode id that a folder has taken fails only that feature, and the status names the folder', async ({
    release,
  }) => {
    const home = scratch()
    cpSync(installedBundle(release).home, home, { recursive: true, verbatimSymlinks: true })
    const folder = join(home, '.agent-presets', 'completion-gemini')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'agent.cordis.yml'), '[]')
    const dsh = await startDsh({ release, home })
    try {
      const { features } = await dsh.status()
      assert.equal([features.gemini.state, features.chat.state], ['failed', 'on'])
      assert.match(features.gemini.reason, folder)
    } finally {
      await dsh.stop()
    }
  })
}

onEveryDsh(
  (release) => ({ env: { DSH_TOOLS_MODE: release === OLDEST ? 'code' : 'ptc' } }),
  (test, release) => {
    test('Chat Mode has no run_code where Standard has it', async (dsh) => {
      for (const mode of ['chatmode', 'standard']) await dsh.turn(await dsh.createSession(mode), 'Hello')
      const offered = requestsOf(dsh, 'chat').map(({ toolNames }) => toolNames)
      assert.equal(offered, [[], ['run_code']])
    })

    test("a gateway in the settings of dsh's own route wins over the environment", async (dsh) => {
      const baseURL = `${dsh.endpoint.url}/gateway`
      const rows = [PROBE_ROW, { id: 'llm-deepseek', config: { baseURL } }]
      await dsh.configure({ features: { theater: false } }, ({ features }) => features.theater.state === 'off', rows)
      await until(async () => (await dsh.json('probe-environment')).routeUrl === baseURL, 'the new address')
    })

    // Older releases mount a mode's rows only when a session uses it, and then refuse that session.
    if (release !== CURRENT) return olderModeContract(test)
    test('a mode whose rows dsh cannot start is shown as failed, with the reason', async () => {
      const dsh = await startDsh({ release, patch: [{ id: 'token-meter', disabled: true }] })
      const stateOf = async (name) => (await dsh.status()).features[name]
      try {
        await until(async () => (await stateOf('chat')).state === 'failed')
        assert.match((await stateOf('chat')).reason, /dsh cannot start Chat Mode.*compaction-basic.*tokenMeter/s)
        assert.is((await stateOf('gemini')).state, 'on')
      } finally {
        await dsh.stop()
      }
    })
  },
)
