import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { MAX_CALLS } from '../../../src/core/trial/limits.ts'
import type { NamedOutcome } from '../../../src/core/trial/outcome.ts'
import { compareRates } from '../../../src/core/trial/statistics.ts'
import { deedOf, tallyOf, tokensSpent } from '../../../src/core/trial/tally.ts'
import type { Rerun, RerunSubject, RerunVariant } from '../../../src/features/rerun/routes.ts'
import { Button, Notice, Placeholder } from '../../ui/controls.tsx'
import { language } from '../../ui/translate.ts'
import { AnswerGroupView } from './answer-group.tsx'
import type { RerunResults } from './results.ts'
import { figure, t } from './strings.ts'
import { VariantResult } from './variant-result.tsx'

interface PaneProps {
  subject: RerunSubject
  results: RerunResults
  outcome: NamedOutcome
  /** For each variant, as the field beside Run has it. */
  calls: number | undefined
  onEdit(variant: RerunVariant): void
}

function History(props: { results: RerunResults; rerun: Rerun }): JSX.Element {
  const [isAsked, setAsked] = createSignal(false)
  const timeOf = (time: number) =>
    new Date(time).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'medium' })
  function onDelete({ detail }: MouseEvent): void {
    if (detail > 1) return
    if (isAsked()) props.results.remove()
    setAsked(!isAsked())
  }
  return (
    <div class="pl-rerun-line">
      <select
        class="pl-input"
        aria-label={t('history')}
        disabled={props.rerun.isRunning}
        onChange={(event) => props.results.show(event.currentTarget.value)}
      >
        <For each={props.results.list()} keyed={({ id }) => id}>
          {(each) => (
            <option value={each().id} selected={each().id === props.rerun.id}>
              {timeOf(each().createdAt)}
            </option>
          )}
        </For>
      </select>
      <span class="pl-spacer" />
      <Button variant={isAsked() ? 'outline' : undefined} onClick={onDelete} onBlur={() => setAsked(false)}>
        {t(isAsked() ? 'confirmDelete' : 'delete')}
      </Button>
    </div>
  )
}

function statusOf({ isRunning, samples, planned, sent, halt }: Rerun): string {
  const progress = { done: samples.length, planned }
  if (isRunning) return t('running', progress)
  const spent = tokensSpent(samples)
  const tokens =
    spent && t('spent', { fresh: figure(spent.fresh), cached: figure(spent.cached), output: figure(spent.output) })
  const ending = samples.length < planned && t(`halt.${halt ?? 'interrupted'}`, progress)
  return [ending, t('sent', { sent }), tokens].filter(Boolean).join(' ')
}

function ShownRerun(props: PaneProps & { rerun: Rerun }): JSX.Element {
  const samples = createMemo(() => props.rerun.samples)
  const variants = createMemo(() => props.rerun.variants)
  const byVariant = createMemo(() => variants().map((_, at) => samples().filter(({ variant }) => variant === at)))
  const tallies = createMemo(() => byVariant().map((own) => tallyOf(own, props.outcome)))
  // A test that is read after every call would call chance real too often, so it waits for the end.
  const differences = createMemo(() =>
    tallies().map((tally, at, [original]) =>
      at > 0 && !props.rerun.isRunning && tally.answered > 0 && original.answered > 0
        ? compareRates(original, tally, variants().length - 1)
        : undefined,
    ),
  )
  const moreCalls = () => Math.min(props.calls ?? 0, Math.floor((MAX_CALLS - props.rerun.sent) / variants().length))
  const isSettled = () =>
    differences().length > 1 &&
    differences()
      .slice(1)
      .every((each) => each?.isReal)
  const moreTokens = () => {
    const { fresh = 0, cached = 0 } = tokensSpent(samples()) ?? {}
    const answered = tallies().reduce((sum, tally) => sum + tally.answered, 0)
    return Math.round(((fresh + cached) / answered) * moreCalls() * variants().length)
  }

  return (
    <>
      <History results={props.results} rerun={props.rerun} />
      <For each={variants()} keyed={false}>
        {(variant, at) => (
          <VariantResult
            variant={variant()}
            samples={byVariant()[at] ?? []}
            arriving={props.results.arriving().flatMap((each) => (each.variant === at ? each.text : []))}
            tally={tallies()[at] ?? tallyOf([], props.outcome)}
            difference={differences()[at]}
            outcome={props.outcome}
            recordedDeed={deedOf(props.subject.recorded)}
            onEdit={() => props.onEdit(variant())}
            onSaveCheck={() => props.results.saveCheck(at, props.outcome, tallies()[at].matched)}
          />
        )}
      </For>
      <p class="pl-muted pl-rerun-status" role="status">
        {statusOf(props.rerun)}
      </p>
      <Show when={!props.rerun.isRunning && !isSettled() && moreCalls() > 0}>
        <div class="pl-rerun-line">
          <Button variant="outline" onClick={({ detail }) => detail < 2 && props.results.more(moreCalls())}>
            {t('more', { calls: moreCalls() * variants().length })}
          </Button>
          <Show when={moreTokens() > 0}>
            <span class="pl-muted">{t('moreTokens', { tokens: figure(moreTokens()) })}</span>
          </Show>
        </div>
      </Show>
    </>
  )
}

/** The recorded answer, and below it what the calls of one rerun came to. */
export function ResultsPane(props: PaneProps): JSX.Element {
  const Empty = () => (
    <Show when={props.results.list()} fallback={<Placeholder title={t('loading')} />}>
      <Placeholder title={t('empty')}>{t('emptyHint')}</Placeholder>
    </Show>
  )
  return (
    <>
      <For each={props.results.problems()}>
        {(problem) => (
          <Notice tone="error" action={<Button onClick={() => props.results.show()}>{t('refresh')}</Button>}>
            {problem}
          </Notice>
        )}
      </For>
      <div class="pl-rerun-scroller pl-rerun-results" role="region" tabindex="0" aria-label={t('results')}>
        <AnswerGroupView deed={deedOf(props.subject.recorded)} answers={[props.subject.recorded]} isRecorded />
        <Show when={props.results.shown()} fallback={<Empty />}>
          {(rerun) => (
            <ShownRerun
              subject={props.subject}
              results={props.results}
              outcome={props.outcome}
              calls={props.calls}
              onEdit={props.onEdit}
              rerun={rerun()}
            />
          )}
        </Show>
      </div>
    </>
  )
}
