// The routes that the client file needs. The others are in routes.ts, which is fetched with the views.
import * as v from 'valibot'
import { defineRoute, SessionId } from '../../wire/route.ts'
import { defineViewsRoute } from '../../wire/views.ts'
import type { AttemptListing } from './routes.ts'

export const attemptsRoute = defineRoute<AttemptListing>()({
  name: 'frame-attempts',
  method: 'GET',
  input: v.object({ sessionId: SessionId }),
})

export const previewViewsRoute = defineViewsRoute('views-frame')
