// One boot of each release serves the whole contract.
import { chatContract } from './chat.ts'
import { onEveryDsh } from './every-release.ts'
import { pinnedModeContract } from './pinned-modes.ts'
import { playgroundContract } from './playground.ts'
import { replayContract } from './replay.ts'
import { rerunContract } from './rerun.ts'
import { routeContract, TRUSTED_HOST } from './routes.ts'
import { sessionContract } from './sessions.ts'
import { suggestContract } from './suggest.ts'

onEveryDsh({ args: ['--trusted-host', TRUSTED_HOST] }, (test) => {
  routeContract(test)
  sessionContract(test)
  pinnedModeContract(test)
  playgroundContract(test)
  chatContract(test)
  suggestContract(test)
  replayContract(test)
  rerunContract(test)
})
