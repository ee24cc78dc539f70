import { curlCommand } from '../../core/request/curl.ts'
import { printJson, requestAnswer, requestFile, requestMasker } from '../../core/request/export.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { configuredTemplate } from '../../core/request/gemini/template.ts'
import { wholeText } from '../../core/request/parts.ts'
import { startRows } from '../../core/request/rows.ts'
import { select, type Selection } from '../../core/request/select.ts'
import type { Feature } from '../../harness/feature.ts'
import { openHosts } from '../../harness/hosts.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { readSession } from '../../harness/read-session.ts'
import type { Scope } from '../../harness/scope.ts'
import { SESSION_SERVICES } from '../../harness/sessions.ts'
import { isRunning } from '../../harness/turns.ts'
import { RouteError } from '../../wire/route.ts'
import { destinationsOf } from './destinations.ts'
import { excerptOf, searchRows } from './excerpts.ts'
import {
  attemptsRoute,
  EXCERPT_LENGTH,
  excerptRoute,
  exportRoute,
  previewViewsRoute,
  type RequestQuery,
  requestRoute,
  searchRoute,
  viewRoute,
} from './routes.ts'
import { asStopped, rowsOf, summarizeAttempts, viewOf } from './view.ts'

/**
 * Gemini Mode's configured template. Undefined for a mistake in the `completion` section, which the features that send
 * completions report. The preview then works without it.
 */
function readTemplate({ config }: Scope): Template | undefined {
  try {
    return configuredTemplate(config('completion'))
  } catch {
    return undefined
  }
}

const unknownRow = (row: number) => new RouteError(404, 'unknown-row', `This request has no row ${row}.`)

function partText({ frame: request }: Selection, row: number, masked: boolean): string {
  const part = request.parts[startRows(request.parts).indexOf(row)]
  if (!part) throw unknownRow(row)
  const text = wholeText(part)
  return masked ? requestMasker(request, text).redact(text) : text
}

export const preview: Feature = {
  needs: [...HTTP_SERVICES, ...SESSION_SERVICES],
  viewsRoute: previewViewsRoute,
  mount(scope) {
    const { ctx, sessions } = scope
    const template = readTemplate(scope)
    const hosts = openHosts(scope)

    const open = async (query: RequestQuery) => select(await readSession(sessions, query.sessionId), query, template)

    serve(ctx, requestRoute, async (query) => requestAnswer(await open(query), query.mask))
    serve(ctx, viewRoute, async (query) => {
      const view = viewOf(await open(query), query.tab, query.from)
      return isRunning(ctx, query.sessionId) ? view : { ...view, attempt: asStopped(view.attempt) }
    })
    serve(ctx, searchRoute, async (query) => searchRows(rowsOf(await open(query), query.tab), query.query))

    serve(ctx, attemptsRoute, async ({ sessionId }) => {
      // This is asked before the log is read, so that the page polls once more for a turn that ends during the read.
      const wasRunning = isRunning(ctx, sessionId)
      const attempts = await summarizeAttempts(await readSession(sessions, sessionId), template)
      if (wasRunning || isRunning(ctx, sessionId)) return { attempts, isRunning: true }
      return { attempts: attempts.map(asStopped), isRunning: false }
    })

    serve(ctx, excerptRoute, async (query) => {
      const rows = rowsOf(await open(query), query.tab)
      if (query.row >= rows.length) throw unknownRow(query.row)
      return excerptOf(rows.at(query.row).text, query.from, EXCERPT_LENGTH)
    })

    serve(ctx, exportRoute, async (query) => {
      const selection = await open(query)
      const masked = !query.exact
      const writers = {
        file: () => `${printJson(requestFile(selection, masked))}\n`,
        body: () => printJson(requestAnswer(selection, masked).body),
        part: () => partText(selection, query.row, masked),
        curl: async () => curlCommand(selection, masked, await destinationsOf(scope, hosts, selection.frame)),
      }
      return new Response(await writers[query.what]())
    })
  },
}
