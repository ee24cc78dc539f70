import * as v from 'valibot'
import { defineRoute } from './route.ts'

/**
 * The route that answers with the script built from a feature's `views.ts`. The page changes `attempt` when it loads
 * the script again, since a browser caches a failed import by its URL.
 */
export const defineViewsRoute = (name: string) =>
  defineRoute<never>()({ name, method: 'GET', input: v.object({ attempt: v.optional(v.string()) }) })

export type ViewsRoute = ReturnType<typeof defineViewsRoute>
