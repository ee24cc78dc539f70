import { errorMessage } from '../../core/error-message.ts'
import { PLAYGROUND_MODE } from '../../core/ids.ts'
import { type SessionLog, textOf } from '../../core/log/index.ts'
import { openEndpoints } from '../../harness/endpoints.ts'
import type { Feature } from '../../harness/feature.ts'
import { serveFeed } from '../../harness/feed.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { addPinnedMode, PINNED_MODE_SERVICES } from '../../harness/pinned-mode.ts'
import { promptSession } from '../../harness/prompt.ts'
import { readSession } from '../../harness/read-session.ts'
import type { Scope } from '../../harness/scope.ts'
import { SESSION_SERVICES } from '../../harness/sessions.ts'
import { tellingOtherProcesses } from '../../harness/shared-home.ts'
import { RouteError } from '../../wire/route.ts'
import { type Playground, playgroundRoute, withModel } from './adapter.ts'
import { type Belongings, openBelongings } from './belongings.ts'
import { currentDraft } from './current-draft.ts'
import { openDrafts } from './drafts.ts'
import { exportTree } from './export-tree.ts'
import { passDraftsToForks } from './fork-draft.ts'
import { liveRuns } from './live-run.ts'
import { playgroundMode } from './mode.ts'
import { openRunSpecs } from './run-specs.ts'
import { openRunsFeed } from './runs-feed.ts'
import { packedSamples, readRun, type Run } from './runs.ts'
import * as routes from './routes.ts'

interface Parts extends Playground {
  belongings: Belongings
}

function serveRunning(
  { ctx, sessions }: Scope,
  { endpoints, runSpecs, belongings }: Parts,
  maxDocumentBytes: number,
): void {
  serve(
    ctx,
    { ...routes.runRoute, maxBodyBytes: routes.bodyLimitFor(maxDocumentBytes) },
    async ({ sessionId, id, prompt, ticket: spec }) => {
      const bytes = Buffer.byteLength(prompt) + Buffer.byteLength(spec.suffix)
      if (bytes > maxDocumentBytes) {
        throw new RouteError(
          413,
          'too-large',
          `The document has ${bytes} bytes, and completion.maxDocumentBytes allows ${maxDocumentBytes}.`,
        )
      }
      // In any other mode the text would go to a chat model.
      if ((await readSession(sessions, sessionId)).presetId !== PLAYGROUND_MODE) {
        throw new RouteError(409, 'wrong-mode', 'This session is not in Playground Mode.')
      }
      await runSpecs.add(id, withModel(spec, endpoints))
      await promptSession(ctx, sessionId, prompt, id).catch(async (error) => {
        await runSpecs.remove(id)
        throw new RouteError(409, 'refused', `dsh refused the run: ${errorMessage(error)}`)
      })
      belongings.note(sessionId, id)
      return {}
    },
  )

  serve(ctx, routes.stopRoute, ({ sessionId }) => {
    liveRuns.get(sessionId)?.stop()
    return { stopped: liveRuns.has(sessionId) }
  })
}

function serveRuns(scope: Scope, playground: Playground): void {
  const { ctx, sessions } = scope
  const { find } = playground.runSpecs

  async function runOf(log: SessionLog, number: number): Promise<Run | undefined> {
    const turn = log.turns.find(({ turn }) => turn === number)
    return turn && readRun(turn, find)
  }

  serveFeed(ctx, routes.runsRoute, (input, wake) => openRunsFeed(scope, playground, input, wake))

  serve(ctx, routes.runInputRoute, async ({ sessionId, run: number }) => {
    const run = await runOf(await readSession(sessions, sessionId), number)
    if (!run) throw new RouteError(404, 'unknown-run', `This session has no run ${number}.`)
    return { prompt: textOf(run.message.content), suffix: run.spec?.suffix ?? '', spans: run.spec?.spans ?? [] }
  })

  serve(ctx, routes.runTokensRoute, async ({ sessionId, runs: numbers }) => {
    const log = await readSession(sessions, sessionId)
    const runs = await Promise.all(numbers.map((number) => runOf(log, number)))
    return runs.map((run) => (run ? packedSamples(run) : []))
  })

  serve(ctx, routes.treeRoute, async ({ sessionId }) => {
    const runs = await Promise.all((await readSession(sessions, sessionId)).turns.map((turn) => readRun(turn, find)))
    const unreadable = runs.flatMap((run) => run?.unreadable ?? [])
    const tree = exportTree(
      sessionId,
      runs.filter((run) => run !== undefined),
    )
    return { ...tree, ...(unreadable.length > 0 && { unreadable }) }
  })
}

function serveDrafts({ ctx, sessions }: Scope, parts: Parts): void {
  const { drafts, belongings } = parts
  serve(ctx, routes.draftRoute, async ({ sessionId }) => {
    await belongings.removeIfGone(sessionId)
    return currentDraft(sessions, parts, sessionId)
  })
  serve(ctx, routes.saveDraftRoute, async ({ origin, ...save }) => ({ revision: await drafts.save(save, origin) }))
  serve(ctx, routes.setAsideRoute, async ({ sessionId, document }) => ({
    id: await drafts.setAside.add(sessionId, document),
  }))
  serve(ctx, routes.discardRoute, ({ sessionId, id }) => drafts.setAside.discard(sessionId, id).then(() => ({})))
  serve(ctx, routes.setAsideTextRoute, async ({ sessionId, id }) => {
    await belongings.removeIfGone(sessionId)
    const document = await drafts.setAside.find(sessionId, id)
    if (!document) throw new RouteError(404, 'unknown-draft', 'That text has been discarded.')
    return document
  })
}

export const playground: Feature = {
  needs: [...PINNED_MODE_SERVICES, ...HTTP_SERVICES, ...SESSION_SERVICES],
  mode: playgroundMode,
  viewsRoute: routes.playgroundViewsRoute,
  async mount(scope): Promise<routes.PlaygroundView> {
    const { ctx } = scope
    const config = scope.config('completion')
    const stores = { drafts: openDrafts(ctx), runSpecs: openRunSpecs(ctx) }
    const parts: Parts = { ...stores, endpoints: openEndpoints(ctx, config), belongings: openBelongings(scope, stores) }
    passDraftsToForks(scope, stores)
    serveRunning(scope, parts, config.maxDocumentBytes)
    serveRuns(scope, parts)
    serveDrafts(scope, parts)
    await addPinnedMode(scope, playgroundMode, tellingOtherProcesses(scope, playgroundRoute(parts, scope.sessions)))
    return { endpoints: parts.endpoints.list, maxDocumentBytes: config.maxDocumentBytes }
  },
}
