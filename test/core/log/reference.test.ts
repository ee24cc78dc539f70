import { openAsBlob, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { unpackZstd } from '../../../src/cli/native-zstd.ts'
import { parseLog, readLog } from '../../../src/core/log/index.ts'
import { makeLog } from '../../rig/make-log.ts'
import { summarize } from './summary.ts'

for (const shape of ['mixed', 'huge-block', 'tiny-turns', 'cjk', 'long-line']) {
  test(`a generated ${shape} log has the same deltas in every format`, () => {
    const [first, ...others] = [0, 1, 2, 3, 4].map((format) =>
      summarize(parseLog(makeLog({ deltas: 3000, format, shape }))),
    )
    assert.is(first.textDeltas + first.reasoningDeltas + first.toolArgDeltas, 3000)
    for (const other of others) assert.equal({ ...other, version: 0 }, first)
  })
}

const folder = process.env.PROMPTLAB_REFERENCE_LOGS
if (folder) {
  for (const [path, expected] of Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')))) {
    test(`upstream's ${path} has the expected deltas`, async () => {
      assert.equal(summarize(await readLog(await openAsBlob(join(folder, path)), unpackZstd)), expected)
    })
  }
} else {
  console.log('The reference logs were not asked for: set PROMPTLAB_REFERENCE_LOGS to their folder.')
}

test.run()
