// Ways of setting dsh up that change what a mode has to do.
import * as assert from 'uvu/assert'
import { until } from '../rig/until.ts'
import { PROBE_ROW, onEveryDsh, requestsOf } from './generations.ts'

onEveryDsh({ env: { DSH_TOOLS_MODE: 'code' } }, (test) => {
  test('Chat Mode has no run_code where Standard has it', async (dsh) => {
    for (const mode of ['chatmode', 'standard']) await dsh.turn(await dsh.createSession(mode), 'Hello')
    const offered = requestsOf(dsh, 'chat').map(({ body }) => body.tools?.map((tool) => tool.function.name))
    assert.equal(offered, [undefined, ['run_code']])
  })

  test("a gateway in the settings of dsh's own route wins over the environment", async (dsh) => {
    const baseURL = `${dsh.endpoint.url}/gateway`
    const rows = [PROBE_ROW, { id: 'llm-deepseek', config: { baseURL } }]
    await dsh.configure({ features: { theater: false } }, ({ features }) => features.theater.state === 'off', rows)
    await until(async () => (await dsh.json('probe-environment')).routeUrl === baseURL, 'the new address')
  })
})
