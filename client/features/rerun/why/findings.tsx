import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { NamedOutcome } from '../../../../src/core/trial/outcome.ts'
import type { SearchView, ShownCause } from '../../../../src/features/rerun/why/routes.ts'
import { Button, Notice } from '../../../ui/controls.tsx'
import { figure, t as rerunWords } from '../strings.ts'
import { setHandover } from './handover.ts'
import { placeText, rateText, t } from './strings.ts'

type Report = NonNullable<SearchView['report']>

function CauseCard(props: { cause: ShownCause; outcome: NamedOutcome; onSaveCheck(): void }): JSX.Element {
  const drop = () => setHandover({ outcome: props.outcome, edits: props.cause.editsWithout })
  const reword = () => setHandover({ outcome: props.outcome, edits: props.cause.editsWith, toReword: props.cause })
  return (
    <section class="pl-why-cause" aria-label={placeText(props.cause.where)}>
      <p class="pl-muted">{placeText(props.cause.where)}</p>
      <pre>
        {props.cause.before}
        <mark>{props.cause.text}</mark>
        {props.cause.after}
      </pre>
      <div class="pl-why-line">
        <span>{t('counts', { with: rateText(props.cause.with), without: rateText(props.cause.without) })}</span>
        <span class="pl-spacer" />
        <Button variant="outline" onClick={drop}>
          {t('drop')}
        </Button>
        <Show when={props.cause.where.kind === 'text'}>
          <Button variant="outline" onClick={reword}>
            {t('reword')}
          </Button>
        </Show>
        <Button
          variant="outline"
          title={t('saveCheckHint')}
          onClick={({ detail }) => detail < 2 && props.onSaveCheck()}
        >
          {rerunWords('saveCheck')}
        </Button>
      </div>
    </section>
  )
}

/** What is known when no cause is. */
function evidenceOf({ verdict, whole, bare, region, pieces }: Report): string[] {
  const left = region && {
    count: figure(region.pieces),
    pieces: figure(pieces),
    from: placeText(region.from),
    to: placeText(region.to),
  }
  return [
    whole.answered > 0 && t('whole', { rate: rateText(whole) }),
    bare.answered > 0 && t('bare', { rate: rateText(bare) }),
    whole.answered > 0 && left && t(region.pieces > 1 ? 'region' : 'suspect', left),
    (verdict === 'rare' || verdict === 'unchanged') && t(`advice.${verdict}`),
  ].filter((line) => typeof line === 'string')
}

export function Findings(props: {
  report: Report
  outcome: NamedOutcome
  onSaveCheck(cause: number): void
}): JSX.Element {
  return (
    <>
      <For
        each={props.report.causes}
        keyed={false}
        fallback={<For each={evidenceOf(props.report)}>{(line) => <p>{line}</p>}</For>}
      >
        {(cause, at) => <CauseCard cause={cause()} outcome={props.outcome} onSaveCheck={() => props.onSaveCheck(at)} />}
      </For>
      <Show when={props.report.halted && props.report.causes.length > 0}>
        <p>{t('unfinished')}</p>
      </Show>
      <Show when={props.report.failed > 0}>
        <Notice tone={props.report.halted === 'failed' ? 'error' : 'warn'}>
          {rerunWords('failedCalls', { count: props.report.failed, message: props.report.failure ?? '' })}
        </Notice>
      </Show>
    </>
  )
}
