import { surfaceBefore } from '../log/index.ts'
import { wasSent } from './attempts.ts'
import { type CompletionNote, isCompletionRoute } from './completion.ts'
import { isDeepSeekRoute, type Layout } from './layouts/proven.ts'
import { hasToolUpdates } from './layouts/tool-updates.ts'
import { hasSections } from './neutral.ts'
import { type RebuiltRequest, usedLayout } from './rebuild.ts'

/** Each has its text in the locale files, under `note.<name>`. */
export type RequestNote =
  | 'next'
  | 'nextIsRaw'
  | 'notSent'
  | 'unanswered'
  | 'noHeader'
  | 'otherProvider'
  | 'otherLayout'
  | 'layoutAssumed'
  | 'images'
  | 'files'
  | 'noSchemas'
  | 'toolUpdates'
  | 'sections'
  | 'adapterDefaults'
  | 'extensions'
  | CompletionNote

/** Every reason why the body in this layout differs, or may differ, from what was really sent. */
export function requestNotes(rebuilt: RebuiltRequest, layout: Layout): RequestNote[] {
  const { attempt, request, isNext, completion } = rebuilt
  const { header } = attempt
  const used = usedLayout(rebuilt)
  const isChatLike = layout === 'chat' || layout === 'messages'
  const { reasoningEffort, maxTokens } = request.config
  const has = (type: string) => rebuilt.parts.some(({ passages }) => passages.some((passage) => passage.type === type))

  const applies: [RequestNote, boolean][] = [
    ['next', isNext],
    ['nextIsRaw', isNext && isCompletionRoute(attempt)],
    ['notSent', !wasSent(attempt)],
    ['unanswered', !isNext && attempt.blocks.length === 0 && !attempt.finish && !attempt.message],
    ['noHeader', !header],
    ['otherProvider', header !== undefined && !isDeepSeekRoute(attempt) && !isCompletionRoute(attempt)],
    ['otherLayout', layout !== 'neutral' && layout !== used.layout],
    ['layoutAssumed', layout === used.layout && !used.isCertain],
    ['images', has('image')],
    ['files', has('file')],
    ['noSchemas', typeof header?.tools === 'string' || request.tools.some(({ parameters }) => !parameters)],
    ['toolUpdates', hasToolUpdates(request)],
    ['sections', surfaceBefore(attempt).some(({ message }) => hasSections(message))],
    ['adapterDefaults', isChatLike && isDeepSeekRoute(attempt) && (!reasoningEffort || maxTokens === undefined)],
    ['extensions', layout === 'messages' && used.layout === 'messages'],
  ]
  return [...applies.filter(([, isTrue]) => isTrue).map(([note]) => note), ...(completion?.notes ?? [])]
}
