import { removeTools, replaceSystemPrompt } from '../harness/bare-request.ts'
import type { Context } from '../harness/context.ts'
import type { Mode } from '../harness/modes.ts'
import { pinRoute } from '../harness/pinned-mode.ts'
import { callOnlyForHumans } from '../harness/steps.ts'

/** The preset row of a mode that runs on the completions endpoint. */
export function mountRawModeRow(ctx: Context, mode: Mode): void {
  pinRoute(ctx, mode)
  callOnlyForHumans(ctx)
  // None of this would be sent, but dsh would log it, show it and count it as context.
  replaceSystemPrompt(ctx, () => '')
  removeTools(ctx)
}
