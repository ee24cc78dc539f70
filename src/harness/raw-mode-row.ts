import { removeTools, replaceSystemPrompt } from './bare-request.ts'
import type { Context } from './context.ts'
import type { Mode } from './modes.ts'
import { pinRoute } from './pin-route.ts'
import { callOnlyForHumans } from './steps.ts'

/** The preset row of a mode that runs on the completions endpoint. */
export function mountRawModeRow(ctx: Context, mode: Mode, routeId: string): void {
  pinRoute(ctx, mode, routeId)
  callOnlyForHumans(ctx)
  // None of this would be sent, but dsh would log it, show it and count it as context.
  replaceSystemPrompt(ctx, () => '')
  removeTools(ctx)
}
