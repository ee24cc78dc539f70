import { type RequestNote, requestNotes } from '../../core/request/notes.ts'
import { applyEdits } from '../../core/trial/apply-edits.ts'
import { printCheck } from '../../core/trial/check-file.ts'
import { textsOfPart, wireRequest } from '../../core/trial/editable.ts'
import { expectationFrom } from '../../core/trial/expectation.ts'
import { recordedAnswer } from '../../core/trial/outcome.ts'
import { answersOf } from '../../core/trial/tally.ts'
import type { Feature } from '../../harness/feature.ts'
import { serveFeed } from '../../harness/feed.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import type { Scope } from '../../harness/scope.ts'
import { RouteError } from '../../wire/route.ts'
import { planVariant } from './plan.ts'
import { ORIGINAL, Reruns } from './reruns.ts'
import { hostThatServed, providersFor, recordedSettings } from './senders.ts'
import { pageOfParts, readAttempt } from './subject.ts'
import * as routes from './routes.ts'

/** The notes that concern a rerun in the page. The others are about a wire layout, which dsh itself makes here. */
const TELLING_NOTES = new Set<RequestNote>([
  'noHeader',
  'images',
  'files',
  'noSchemas',
  'toolUpdates',
  'sections',
  'prefixAssumed',
  'prefixUnknown',
  'noRecord',
])

function serveRequests(scope: Scope): void {
  const { ctx } = scope
  serve(ctx, routes.rerunSubjectRoute, async (query) => {
    const opened = await readAttempt(scope, query)
    const { rebuilt, request } = opened
    const { turn, step, attempt } = rebuilt.attempt
    return {
      place: { sessionId: query.sessionId, turn, step, attempt },
      settings: recordedSettings(opened),
      providers: await providersFor(scope, request),
      notes: requestNotes(rebuilt, 'neutral').filter((note) => TELLING_NOTES.has(note)),
      recorded: recordedAnswer(rebuilt.attempt),
      toolNames: request.kind === 'chat' ? request.neutral.tools.map(({ name }) => name) : [],
      servedBy: await hostThatServed(scope, opened),
    }
  })
  serve(ctx, routes.rerunPartsRoute, async (query) =>
    pageOfParts((await readAttempt(scope, query)).request.parts, query),
  )
  serve(ctx, routes.rerunTextsRoute, async ({ part, ...place }) => {
    const { request } = await readAttempt(scope, place)
    if (part >= request.parts.length) throw new RouteError(404, 'unknown-part', `This request has no part ${part}.`)
    const { passages } = request.parts[part]
    return textsOfPart(request, part).map((text) => ({ ...passages[text.passage], ...text }))
  })
  serve(ctx, routes.rerunPlanRoute, async ({ variants, ...place }) => {
    const opened = await readAttempt(scope, place)
    return Promise.all([ORIGINAL, ...variants].map((variant) => planVariant(scope, opened, variant)))
  })
}

function serveReruns(scope: Scope): void {
  const { ctx } = scope
  const reruns = new Reruns(scope)
  const done = () => ({})
  serve(ctx, routes.rerunStartRoute, (order) => reruns.start(order))
  serve(ctx, routes.rerunMoreRoute, (order) => reruns.more(order))
  serve(ctx, routes.rerunListRoute, (place) => reruns.list(place))
  serve(ctx, routes.rerunRoute, (address) => reruns.get(address))
  serveFeed(ctx, routes.rerunFeedRoute, (cursor, wake) => reruns.follow(cursor, wake))
  serve(ctx, routes.rerunStopRoute, (address) => reruns.stop(address).then(done))
  serve(ctx, routes.rerunDeleteRoute, (address) => reruns.remove(address).then(done))
  serve(ctx, routes.rerunOutcomeRoute, (input) => reruns.setOutcome(input, input.outcome).then(done))
  serve(ctx, routes.rerunCheckRoute, async ({ variant, outcome, matched, ...address }) => {
    const { variants, samples } = await reruns.get(address)
    const answered = answersOf(samples.filter((sample) => sample.variant === variant)).length
    if (answered === 0) throw new RouteError(400, 'no-answer', 'A check needs a variant that has an answer.')
    const { rebuilt, request } = await readAttempt(scope, address)
    const { edits, settings } = variants[variant]
    const check = {
      outcome,
      expect: expectationFrom({ matched, answered }),
      calls: answered,
      wentElsewhere: settings.provider !== undefined,
    }
    return new Response(printCheck(rebuilt, wireRequest(applyEdits(request, edits, settings)), check))
  })
}

export const rerun: Feature = {
  needs: [...HTTP_SERVICES, 'sessions', 'llm', 'dshHomePath'],
  viewsRoute: routes.rerunViewsRoute,
  mount(scope) {
    serveRequests(scope)
    serveReruns(scope)
  },
}
