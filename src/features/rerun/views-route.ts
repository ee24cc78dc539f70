// Apart from routes.ts, so that the client file does not carry the schemas of routes that only the dialog calls.
import { defineViewsRoute } from '../../wire/views.ts'

export const rerunViewsRoute = defineViewsRoute('views-rerun')
