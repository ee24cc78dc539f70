import type { JSX } from '@solidjs/web'
import { createMemo, For, Match, Show, Switch } from 'solid-js'
import { errorMessage } from '../../../../src/core/error-message.ts'
import type { AttemptNumbers } from '../../../../src/core/request/attempts.ts'
import type { CallTotals, SessionTotals } from '../../../../src/core/usage/billed.ts'
import { type SessionUsage, usageRoute } from '../../../../src/features/preview/routes.ts'
import { call } from '../../../api/transport.ts'
import type { Session } from '../../../harness/session.ts'
import { addStyles } from '../../../ui/add-styles.ts'
import { Button, Placeholder } from '../../../ui/controls.tsx'
import { openRequestPreview, type PreviewTarget } from '../open.ts'
import { createPolled } from '../polled.ts'
import { count, percent, t, tokensText } from '../strings.ts'
import { previewCss } from '../styles/index.ts'
import { BreakTable } from './breaks.tsx'
import { UsageChart } from './chart.tsx'
import { CostTable, DearestTable } from './costs.tsx'

function Totals(props: { totals: SessionTotals }): JSX.Element {
  const steps = () => props.totals.steps
  const figures = (): [string, string][] => {
    const { input, cached, output } = steps().tokens
    return [
      [t('usage.input'), count(input)],
      [t('usage.cached'), count(cached)],
      [t('usage.output'), count(output)],
      [t('usage.hitShare'), percent(cached, input + cached)],
      [t('usage.requests'), count(steps().calls)],
    ]
  }
  const note = (key: 'usage.inherited' | 'usage.compactions', { calls, tokens }: CallTotals) =>
    calls > 0 && t(key, { calls: count(calls), tokens: tokensText(tokens) })
  const notes = () => [
    t('usage.billed'),
    steps().unreported > 0 && t('usage.unreported', { calls: count(steps().unreported) }),
    note('usage.inherited', props.totals.inherited),
    note('usage.compactions', props.totals.compactions),
    t('usage.leftOut'),
  ]
  return (
    <section>
      <dl class="pl-usage-totals">
        <For each={figures()} keyed={false}>
          {(figure) => (
            <div>
              <dt>{figure()[0]}</dt>
              <dd>{figure()[1]}</dd>
            </div>
          )}
        </For>
      </dl>
      <p class="pl-muted">{notes().filter(Boolean).join(' ')}</p>
    </section>
  )
}

function Report(props: { sessionId: string; usage: SessionUsage }): JSX.Element {
  const open = ({ turn, step, attempt }: AttemptNumbers, more?: Partial<PreviewTarget>) =>
    openRequestPreview({ sessionId: props.sessionId, turn, step, attempt, ...more })
  const attemptAt = (position: number) => props.usage.attempts[position]
  return (
    <div class="pl-usage" role="region" tabindex="0" aria-label={t('usage')}>
      <Totals totals={props.usage.totals} />
      <UsageChart sessionId={props.sessionId} usage={props.usage} onOpen={(position) => open(attemptAt(position))} />
      <Show when={props.usage.costs.rows.length > 0}>
        <CostTable costs={props.usage.costs} />
      </Show>
      <DearestTable parts={props.usage.costs.dearest} onOpen={({ at, row }) => open(at, { row })} />
      <BreakTable usage={props.usage} onOpen={(position) => open(attemptAt(position), { tab: 'changes' })} />
    </div>
  )
}

export function UsageTab(props: { session: Session }): JSX.Element {
  addStyles(previewCss)
  const { id: sessionId, running } = props.session
  // `running` is read so that the start of a turn loads the figures again.
  const usage = createPolled((signal) => (running(), call(usageRoute, { sessionId }, signal)))
  const filled = createMemo(() => (usage.value()?.attempts.length ? usage.value() : undefined))
  return (
    <Switch fallback={<Placeholder title={t('usage.loading')} />}>
      <Match when={usage.error()}>
        <Placeholder title={t('usage.failed')}>
          <p>{errorMessage(usage.error())}</p>
          <Button variant="outline" onClick={usage.reload}>
            {t('retry')}
          </Button>
        </Placeholder>
      </Match>
      <Match when={filled()}>{(figures) => <Report sessionId={sessionId} usage={figures()} />}</Match>
      <Match when={usage.value()}>
        <Placeholder title={t('empty')}>{t('usage.emptyHint')}</Placeholder>
      </Match>
    </Switch>
  )
}
