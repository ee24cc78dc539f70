import type { JSX } from '@solidjs/web'
import { createMemo, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { type Cause as Requests, causeOfParting, type RequestDifference } from '../../../src/core/request/difference.ts'
import { causeText, explain } from '../../../src/core/timeline/cause.ts'
import type { Difference } from '../../../src/core/timeline/compare.ts'
import type { Pair, PartingAttempt } from '../../../src/core/timeline/parting.ts'
import { excerptDiff } from '../../../src/core/timeline/word-diff.ts'
import { createLatest } from '../../api/latest.ts'
import { isOn } from '../../api/status.ts'
import type { Deck } from './deck.ts'
import { Diff } from './diff.tsx'
import { t } from './strings.ts'

const SECTIONS = {
  settings: 'inSettings',
  system: 'inSystem',
  tools: 'inTool',
  messages: 'inMessage',
  prompt: 'inPrompt',
} as const

function RequestExcerpts(props: { request: RequestDifference }): JSX.Element {
  const where = () =>
    t(SECTIONS[props.request.section], { name: props.request.name, number: props.request.number ?? '' })
  return (
    <div class="pl-th-cause">
      {t('requests', { where: where() })}
      <Diff parts={excerptDiff(props.request.a, props.request.b)} />
    </div>
  )
}

async function compareRequests(
  [a, b]: Pair<Deck>,
  [left, right]: Pair<PartingAttempt>,
): Promise<{ requests?: Requests; failure?: string }> {
  try {
    return { requests: causeOfParting(...(await Promise.all([a.attempt!(left.take), b.attempt!(right.take)]))) }
  } catch (error) {
    return { failure: t('causeFailed', { reason: errorMessage(error) }) }
  }
}

/** Says why the runs part: how a call ended, what the model was asked, or only that it answered differently. */
export function CauseView(props: { decks: Pair<Deck>; difference: Difference }): JSX.Element {
  // An attempt that ends is fetched again, because only then does a Playground run log its whole request.
  const attempts = createMemo(() => isOn('preview') && props.difference.calls, {
    equals: (before, after) => JSON.stringify(before) === JSON.stringify(after),
  })
  const fetched = createLatest(async () => {
    const asked = attempts()
    return asked ? { asked, ...(await compareRequests(props.decks, asked)) } : undefined
  }).value
  const current = () => (fetched()?.asked === attempts() ? fetched() : undefined)
  const explanation = createMemo(() => explain(props.difference, current()?.requests))
  const lacksRequests = () => props.difference.calls && !current()?.requests
  const text = () =>
    lacksRequests() && explanation().cause === 'unknown' ? current()?.failure : causeText(explanation(), t)
  return (
    <>
      <Show when={text()}>
        <div class="pl-th-cause">{text()}</div>
      </Show>
      <Show when={explanation().request}>{(request) => <RequestExcerpts request={request()} />}</Show>
    </>
  )
}
