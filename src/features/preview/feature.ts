import { curlCommand } from '../../core/request/curl.ts'
import { exportedExtensions, printJson, requestAnswer, requestFile, requestMasker } from '../../core/request/export.ts'
import { extensionsOf } from '../../core/request/extensions.ts'
import { wholeText } from '../../core/request/parts.ts'
import { startRows } from '../../core/request/rows.ts'
import { select, type Selection } from '../../core/request/select.ts'
import type { Feature } from '../../harness/feature.ts'
import { openHosts } from '../../harness/hosts.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { readRawEvents } from '../../harness/raw-events.ts'
import { readSession } from '../../harness/read-session.ts'
import { readTemplate } from '../../harness/read-template.ts'
import { SESSION_SERVICES } from '../../harness/sessions.ts'
import { isRunning } from '../../harness/turns.ts'
import { RouteError } from '../../wire/route.ts'
import { answerParts } from './answer.ts'
import { destinationsOf } from './destinations.ts'
import { attemptsRoute, previewViewsRoute } from './entry-routes.ts'
import { excerptOf, searchRows } from './excerpts.ts'
import { findInSession } from './find.ts'
import { createLedgers } from './ledgers.ts'
import { asStopped, listAttempts } from './listing.ts'
import {
  EXCERPT_LENGTH,
  excerptRoute,
  exportRoute,
  findRoute,
  type ListName,
  type RequestQuery,
  requestRoute,
  searchRoute,
  usageRoute,
  viewRoute,
} from './routes.ts'
import { usageOfSession } from './usage.ts'
import { type Opened, rowsOf, viewOf } from './view.ts'

const unknownRow = (row: number) => new RouteError(404, 'unknown-row', `This request has no row ${row}.`)

function partText({ rebuilt: request }: Selection, list: ListName, row: number, masked: boolean): string {
  const parts = list === 'answer' ? answerParts(request.log, request.attempt) : request.parts
  const part = parts[startRows(parts).indexOf(row)]
  if (!part) throw unknownRow(row)
  const text = wholeText(part)
  return masked ? requestMasker(request, list === 'answer' ? parts.map(wholeText) : text).redact(text) : text
}

export const preview: Feature = {
  needs: [...HTTP_SERVICES, ...SESSION_SERVICES],
  viewsRoute: previewViewsRoute,
  mount(scope) {
    const { ctx, sessions } = scope
    const template = readTemplate(scope)
    const hosts = openHosts(scope)
    const ledgerOf = createLedgers(template)

    const open = async (query: RequestQuery) => select(await readSession(sessions, query.sessionId), query, template)

    /** Empty where no event went with the request, which spares reading them. */
    const rawEventsFor = async ({ rebuilt: request }: Selection) =>
      extensionsOf(request).some(({ throughSeq }) => throughSeq !== undefined)
        ? readRawEvents(ctx, request.log.header.id)
        : []

    async function openList(query: RequestQuery & { tab: ListName }): Promise<Opened> {
      const selection = await open(query)
      if (query.tab !== 'extensions') return selection
      const extensions = exportedExtensions(selection.rebuilt, false, await rawEventsFor(selection))
      return { ...selection, extensions }
    }

    async function openListing(sessionId: string) {
      // This is asked before the log is read, so that the page polls once more for a turn that ends during the read.
      const wasRunning = isRunning(ctx, sessionId)
      const log = await readSession(sessions, sessionId)
      return { log, listing: await listAttempts(log, template, () => wasRunning || isRunning(ctx, sessionId)) }
    }

    serve(ctx, requestRoute, async (query) => {
      const selection = await open(query)
      return requestAnswer(selection, query.mask, await rawEventsFor(selection))
    })
    serve(ctx, viewRoute, async (query) => {
      const view = viewOf(await openList(query), query.tab, query.from)
      return isRunning(ctx, query.sessionId) ? view : { ...view, attempt: asStopped(view.attempt) }
    })
    serve(ctx, searchRoute, async (query) => searchRows(rowsOf(await openList(query), query.tab), query.query))
    serve(ctx, attemptsRoute, async ({ sessionId }) => (await openListing(sessionId)).listing)

    serve(ctx, findRoute, async ({ sessionId, query }) => {
      const log = await readSession(sessions, sessionId)
      return findInSession(log, await ledgerOf(log), query)
    })

    serve(ctx, usageRoute, async ({ sessionId }) => {
      const { log, listing } = await openListing(sessionId)
      return usageOfSession(log, listing, await ledgerOf(log), template)
    })

    serve(ctx, excerptRoute, async (query) => {
      const rows = rowsOf(await openList(query), query.tab)
      if (query.row >= rows.length) throw unknownRow(query.row)
      return excerptOf(rows.at(query.row).text, query.from, EXCERPT_LENGTH)
    })

    serve(ctx, exportRoute, async (query) => {
      const selection = await open(query)
      const masked = !query.exact
      const writers = {
        file: async () => `${printJson(requestFile(selection, masked, await rawEventsFor(selection)))}\n`,
        body: () => printJson(requestAnswer(selection, masked).body),
        part: () => partText(selection, query.of, query.row, masked),
        curl: async () => curlCommand(selection, masked, await destinationsOf(scope, hosts, selection.rebuilt)),
      }
      return new Response(await writers[query.what]())
    })
  },
}
