import { applyEdits } from '../../../core/trial/apply-edits.ts'
import { printCheck } from '../../../core/trial/check-file.ts'
import { wireRequest } from '../../../core/trial/editable.ts'
import { expectationFrom } from '../../../core/trial/expectation.ts'
import { startingProgress } from '../../../core/trial/why/lab.ts'
import { estimateSearch, studyOf } from '../../../core/trial/why/study.ts'
import { serveFeed } from '../../../harness/feed.ts'
import { serve } from '../../../harness/http.ts'
import type { Scope } from '../../../harness/scope.ts'
import { RouteError } from '../../../wire/route.ts'
import { readAttempt } from '../subject.ts'
import { routeOfSearch, Searches } from './searches.ts'
import { stripOf } from './view.ts'
import * as routes from './routes.ts'

export function serveWhy(scope: Scope): void {
  const { ctx } = scope
  const searches = new Searches(scope)
  const done = () => ({})
  serve(ctx, routes.whyPlanRoute, async ({ outcome, ...place }) => {
    const opened = await readAttempt(scope, place)
    const study = studyOf(opened.request, outcome)
    const { host } = await routeOfSearch(scope, opened)
    return { ...estimateSearch(study), host, strip: stripOf(study, startingProgress(study.pieces.length).chances) }
  })
  serve(ctx, routes.whyListRoute, (place) => searches.list(place))
  serve(ctx, routes.whyStartRoute, (order) => searches.start(order))
  serveFeed(ctx, routes.whyFeedRoute, (place, wake) => searches.follow(place, wake))
  serve(ctx, routes.whyStopRoute, (place) => searches.stop(place).then(done))
  serve(ctx, routes.whyDeleteRoute, (address) => searches.remove(address).then(done))
  serve(ctx, routes.whyCheckRoute, async (address) => {
    const cause = (await searches.get(address))?.report?.causes[address.cause]
    if (!cause) throw new RouteError(404, 'unknown-cause', 'No stored search has that cause.')
    const { rebuilt, request } = await readAttempt(scope, address)
    const check = { outcome: address.outcome, expect: expectationFrom(cause.without), calls: cause.without.answered }
    return new Response(printCheck(rebuilt, wireRequest(applyEdits(request, cause.editsWithout)), check))
  })
}
