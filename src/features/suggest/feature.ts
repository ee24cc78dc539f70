import type { Feature } from '../../harness/feature.ts'
import { openHosts } from '../../harness/hosts.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { MODEL_SERVICES } from '../../harness/models.ts'
import { logInfo } from '../../harness/scope.ts'
import { SESSION_SERVICES } from '../../harness/sessions.ts'
import { onTurnStart } from '../../harness/turns.ts'
import { createAuthors } from './authors.ts'
import { createCalls } from './calls.ts'
import { openHistory } from './history.ts'
import { openPreferences } from './preferences.ts'
import { automaticRoute, forgetRoute, type Metric, metricsRoute, suggestRoute, type SuggestView } from './routes.ts'
import { parseShortcut } from './shortcut.ts'
import { none, suggestOnce } from './suggest-once.ts'
import { openCallCounter } from './usage.ts'

const KEPT_METRICS = 50

export const suggest: Feature = {
  needs: [...HTTP_SERVICES, ...MODEL_SERVICES, ...SESSION_SERVICES],

  async mount(scope): Promise<SuggestView> {
    const { ctx, sessions } = scope
    const config = scope.config('suggest')
    // Throws for a shortcut that no page could use.
    parseShortcut(config.shortcut, false)
    const hosts = openHosts(scope)
    const authors = createAuthors(hosts)
    const { current: preferences, save } = await openPreferences(ctx, config.automatic)
    const history = await openHistory(scope, hosts, preferences, config.maxHistorySessions)

    const countCall = openCallCounter(ctx)
    let records: Metric[] = []
    function record(metric: Metric): void {
      records = [...records, metric].slice(-KEPT_METRICS)
      countCall(metric)
      logInfo(ctx, `suggestion ${JSON.stringify(metric)}`)
    }

    const services = { scope, config, preferences, history, hosts, authors, record }
    const calls = createCalls((request, call) => suggestOnce(services, request, call))
    ctx.effect(() => calls.retireAll)
    onTurnStart(ctx, (sessionId) => {
      calls.turnStarted(sessionId)
      // Reads the log ahead while the agent works, so that the suggestion need not wait for it. A failure is reported
      // by the suggestion's own read.
      if (preferences.automatic) queueMicrotask(() => sessions.read(sessionId).catch(() => {}))
    })
    ctx.effect(() =>
      sessions.onTurnEnd(({ sessionId, reason, subagent }) => {
        if (reason === 'completed' && !subagent) calls.turnCompleted(sessionId)
      }),
    )

    serve(ctx, suggestRoute, (request, left) => {
      if (request.trigger === 'explicit') return calls.explicit(request, left)
      return preferences.automatic ? calls.automatic(request) : none('not-due')
    })
    serve(ctx, automaticRoute, async (change) => {
      await save(change)
      calls.retireAll()
      return preferences
    })
    serve(ctx, forgetRoute, async () => {
      await save({ forgottenAt: Date.now() })
      calls.retireAll()
      authors.forget()
      await history.clear()
      return preferences
    })
    serve(ctx, metricsRoute, () => ({ records }))

    const { shortcut, provider, model, maxCandidateBytes, maxCurrentCycleSkipped } = config
    const { maxLocalOutcomes, maxLocalOutcomesBytes } = config
    const limits = { maxCandidateBytes, maxCurrentCycleSkipped, maxLocalOutcomes, maxLocalOutcomesBytes }
    return { preferences, shortcut, provider, model, ...limits }
  },
}
