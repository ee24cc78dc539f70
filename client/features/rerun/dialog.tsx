import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show, untrack } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { DEFAULT_CALLS } from '../../../src/core/trial/limits.ts'
import { defaultOutcome } from '../../../src/core/trial/outcome.ts'
import { type RerunSubject, rerunSubjectRoute, type RerunVariant } from '../../../src/features/rerun/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { addStyles } from '../../ui/add-styles.ts'
import { Boundary } from '../../ui/boundary.tsx'
import { Button, IconButton, Notice, Placeholder } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { Modal } from '../../ui/modal.tsx'
import { closeRerun, type RerunTarget } from './open.ts'
import { fieldsOfOutcome, type OutcomeFields, OutcomeForm, outcomeOfFields } from './outcome-form.tsx'
import { createPlanning } from './planning.ts'
import { RequestEditor } from './request-editor.tsx'
import { ResultsPane } from './results-pane.tsx'
import { createResults } from './results.ts'
import { RunBar } from './run-bar.tsx'
import { noteWords, requestWords, t } from './strings.ts'
import { rerunCss } from './styles/index.ts'
import { createVariantEditor } from './variants.ts'

function Bench(props: { subject: RerunSubject }): JSX.Element {
  const subject = untrack(() => props.subject)
  const editor = createVariantEditor(subject.place)
  const planning = createPlanning(subject.place, editor)
  const [calls, setCalls] = createSignal<number | undefined>(DEFAULT_CALLS)
  const [isFull, setFull] = createSignal(false)

  // Answers are counted by the last outcome that the form named, also while it holds half a pattern.
  const [outcome, setOutcome] = createSignal(defaultOutcome(subject.recorded))
  const [fields, setFields] = createSignal(fieldsOfOutcome(defaultOutcome(subject.recorded), subject))
  const named = createMemo(() => outcomeOfFields(fields(), subject))
  const results = createResults(subject.place, (rerun) => {
    setOutcome(rerun.outcome)
    setFields(fieldsOfOutcome(rerun.outcome, subject))
  })

  function changeOutcome(change: Partial<OutcomeFields>): void {
    const next = outcomeOfFields(
      setFields((before) => ({ ...before, ...change })),
      subject,
    )
    // Kept only after the page has counted by it, so that a pattern which hangs the page is not there after a reload.
    if (next) setTimeout(results.keepOutcome, 0, setOutcome(next))
  }
  const edit = (variant: RerunVariant) => setFull(!editor.open(variant))

  return (
    <>
      <For each={subject.notes}>{(note) => <Notice tone="warn">{noteWords(note)}</Notice>}</For>
      <Show when={isFull()}>
        <Notice tone="info" action={<Button onClick={() => setFull(false)}>{t('close')}</Button>}>
          {t('noRoom')}
        </Notice>
      </Show>
      <div class="pl-rerun-halves">
        <RequestEditor subject={subject} editor={editor} plan={planning.current()} />
        <div class="pl-rerun-answers">
          <OutcomeForm subject={subject} fields={fields()} isValid={named() !== undefined} onChange={changeOutcome} />
          <ResultsPane subject={subject} results={results} outcome={outcome()} calls={calls()} onEdit={edit} />
        </div>
      </div>
      <RunBar
        subject={subject}
        editor={editor}
        planning={planning}
        results={results}
        outcome={named()}
        calls={calls()}
        onCalls={setCalls}
      />
    </>
  )
}

export function RerunDialog(props: { target: RerunTarget }): JSX.Element {
  addStyles(rerunCss)
  const subject = createLatest((signal) => call(rerunSubjectRoute, props.target, signal))
  const placeName = () => {
    const place = subject.value()?.place
    return place && requestWords(place.attempt > 1 ? 'placeRetry' : 'place', { ...place })
  }
  const Waiting = () => (
    <Show when={subject.error()} fallback={<Placeholder title={t('loading')} />}>
      <Placeholder title={t('failed')}>
        <p>{errorMessage(subject.error())}</p>
        <Button variant="outline" onClick={subject.reload}>
          {t('retry')}
        </Button>
      </Placeholder>
    </Show>
  )
  return (
    <Modal class="pl-rerun" label={t('title')} onClose={closeRerun}>
      <div class="pl-rerun-card">
        <div class="pl-rerun-title">
          <h2>{t('title')}</h2>
          <span>{placeName()}</span>
          <span class="pl-rerun-excerpt">{t('harmless')}</span>
          <IconButton label={t('close')} path={CLOSE} onClick={closeRerun} />
        </div>
        <Boundary>
          <Show when={subject.value()} keyed fallback={<Waiting />}>
            {(loaded) => <Bench subject={loaded} />}
          </Show>
        </Boundary>
      </div>
    </Modal>
  )
}
