import * as v from 'valibot'
import { defineRoute } from './route.ts'

/** The route that answers with the script built from a feature's `views.ts`. `attempt` only makes a retry's URL new. */
export const defineViewsRoute = (name: string) =>
  defineRoute<never>()({ name, method: 'GET', input: v.object({ attempt: v.optional(v.string()) }) })

export type ViewsRoute = ReturnType<typeof defineViewsRoute>
