import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show, untrack } from 'solid-js'
import { defaultOutcome } from '../../../../src/core/trial/outcome.ts'
import { deedOf } from '../../../../src/core/trial/tally.ts'
import type { RerunSubject } from '../../../../src/features/rerun/routes.ts'
import { type SearchView, whyPlanRoute } from '../../../../src/features/rerun/why/routes.ts'
import { createLatest } from '../../../api/latest.ts'
import { call } from '../../../api/transport.ts'
import { addStyles } from '../../../ui/add-styles.ts'
import { Button, Notice, Placeholder } from '../../../ui/controls.tsx'
import { AnswerGroupView } from '../answer-group.tsx'
import { DeleteButton } from '../delete-button.tsx'
import { fieldsOfOutcome, type OutcomeFields, OutcomeForm, outcomeOfFields } from '../outcome-form.tsx'
import { figure, noteWords, t as rerunWords } from '../strings.ts'
import { Findings } from './findings.tsx'
import { SearchBar } from './search-bar.tsx'
import { type AttemptSearches, createSearches, isSameOutcome } from './searches.ts'
import { t } from './strings.ts'
import { RequestStrip } from './strip.tsx'
import css from './why.css'

/** For an answer in words, "calls no tool" is seldom the question, so the form asks for the words that are. */
function firstFields(subject: RerunSubject): OutcomeFields {
  const fields = fieldsOfOutcome(defaultOutcome(subject.recorded), subject)
  return subject.recorded.toolCalls.length > 0 ? fields : { ...fields, kind: 'text' }
}

function spending({ calls, tokens, running }: SearchView): string {
  const left =
    running?.phase === 'narrowing' && t('left', { count: figure(running.suspects), pieces: figure(running.pieces) })
  const spent =
    tokens &&
    rerunWords('spent', { fresh: figure(tokens.fresh), cached: figure(tokens.cached), output: figure(tokens.output) })
  return [left, rerunWords('sent', { sent: calls }), spent].filter(Boolean).join(' ')
}

function ShownSearch(props: { search: SearchView; searches: AttemptSearches }): JSX.Element {
  const headline = () => {
    const { running, report } = props.search
    return running ? t(`phase.${running.phase}`) : t(`verdict.${report!.verdict}`)
  }
  return (
    <>
      <div class="pl-why-line">
        <h3 role="status">{headline()}</h3>
        <span class="pl-spacer" />
        <Show when={props.search.report}>
          <DeleteButton question={t('confirmDelete')} onDelete={() => props.searches.remove(props.search.outcome)} />
        </Show>
      </div>
      <Show when={props.search.running?.failure}>{(failure) => <Notice tone="warn">{failure()}</Notice>}</Show>
      <Show when={props.search.report}>
        {(report) => (
          <Findings
            report={report()}
            outcome={props.search.outcome}
            onSaveCheck={(cause) => props.searches.saveCheck(props.search.outcome, cause)}
          />
        )}
      </Show>
      <p class="pl-muted pl-why-spending">{spending(props.search)}</p>
    </>
  )
}

/** The body of the dialog. The outcome in the form picks the search that is shown. */
export function WhyPane(props: { subject: RerunSubject }): JSX.Element {
  addStyles(css)
  const subject = untrack(() => props.subject)
  const [fields, setFields] = createSignal(firstFields(subject))
  const outcome = createMemo(() => outcomeOfFields(fields(), subject))
  const searches = createSearches(subject.place, (search) => setFields(fieldsOfOutcome(search.outcome, subject)))
  const shown = createMemo(
    () => searches.running() ?? searches.all()?.find((each) => outcome() && isSameOutcome(each.outcome, outcome()!)),
  )
  // Of an outcome, only its tool makes a difference to the plan, so typing a text asks for no new one.
  const keptTool = createMemo(() => (fields().kind === 'text' ? null : fields().tool || null))
  const plan = createLatest((signal) =>
    call(whyPlanRoute, { ...subject.place, outcome: { kind: 'first-tool', tool: keptTool() } }, signal),
  )
  const Empty = () => (
    <Show when={searches.all()} fallback={<Placeholder title={rerunWords('loading')} />}>
      <Placeholder title={t('empty')}>{t('emptyHint')}</Placeholder>
    </Show>
  )

  return (
    <>
      <For each={subject.notes}>{(note) => <Notice tone="warn">{noteWords(note)}</Notice>}</For>
      <fieldset class="pl-why-outcome" disabled={searches.running() !== undefined}>
        <OutcomeForm
          subject={subject}
          fields={fields()}
          isValid={outcome() !== undefined}
          onChange={(change) => setFields((before) => ({ ...before, ...change }))}
        />
      </fieldset>
      <div class="pl-rerun-scroller pl-why-body" role="region" tabindex="0" aria-label={rerunWords('results')}>
        <For each={searches.problems()}>
          {(problem) => (
            <Notice tone="error" action={<Button onClick={searches.refresh}>{rerunWords('refresh')}</Button>}>
              {problem}
            </Notice>
          )}
        </For>
        <AnswerGroupView deed={deedOf(subject.recorded)} answers={[subject.recorded]} isRecorded />
        <Show when={shown()?.strip ?? plan.value()?.strip}>{(cells) => <RequestStrip cells={cells()} />}</Show>
        <Show when={shown()} fallback={<Empty />}>
          {(search) => <ShownSearch search={search()} searches={searches} />}
        </Show>
      </div>
      <SearchBar subject={subject} searches={searches} shown={shown()} plan={plan} outcome={outcome()} />
    </>
  )
}
