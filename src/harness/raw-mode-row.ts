import { removeTools, replaceSystemPrompt } from '../harness/bare-request.ts'
import type { Context } from '../harness/context.ts'
import type { Mode } from '../harness/modes.ts'
import { pinRoute } from '../harness/pin-route.ts'
import { callOnlyForHumans } from '../harness/steps.ts'

/** The preset row of a mode that runs on the completions endpoint. */
export function mountRawModeRow(ctx: Context, mode: Mode, routeId: string): void {
  pinRoute(ctx, mode, routeId)
  callOnlyForHumans(ctx)
  // None of this would be sent, but dsh would log it, show it and count it as context.
  replaceSystemPrompt(ctx, () => '')
  removeTools(ctx)
}
