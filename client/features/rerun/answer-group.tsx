import type { JSX } from '@solidjs/web'
import { createSignal, For, Show } from 'solid-js'
import type { ModelAnswer } from '../../../src/core/endpoint/answer.ts'
import { head } from '../../../src/core/text.ts'
import { aria, Icon, IconButton } from '../../ui/controls.tsx'
import { CHECK, LEFT, RIGHT } from '../../ui/icons.ts'
import { t } from './strings.ts'

const LINE_LENGTH = 300

function WholeAnswer(props: { answer: ModelAnswer }): JSX.Element {
  return (
    <>
      <Show when={props.answer.reasoning}>
        <p class="pl-rerun-reasoning">{props.answer.reasoning}</p>
      </Show>
      <Show when={props.answer.text}>
        <p>{props.answer.text}</p>
      </Show>
      <For each={props.answer.toolCalls}>
        {(call) => (
          <pre>
            <strong>{call.name}</strong> {call.arguments}
          </pre>
        )}
      </For>
      <Show when={props.answer.isCut}>
        <p class="pl-muted">{t('cut')}</p>
      </Show>
    </>
  )
}

/** Answers that did the same, as one line that opens on each of them whole. Without `matched` the line has no count. */
export function AnswerGroupView(props: {
  deed: string
  answers: ModelAnswer[]
  matched?: number
  isRecorded: boolean
}): JSX.Element {
  const [isOpen, setOpen] = createSignal(false)
  const [position, setPosition] = createSignal(0)
  const step = (by: number) => setPosition((at) => (at + by + props.answers.length) % props.answers.length)
  return (
    <div class="pl-rerun-group">
      <button type="button" class="pl-rerun-fold" aria-expanded={aria(isOpen())} onClick={() => setOpen((was) => !was)}>
        <Icon path={RIGHT} />
        <Show when={props.matched !== undefined}>
          <span class="pl-rerun-count">{props.answers.length}×</span>
          <span class="pl-rerun-match" title={props.matched ? t('meets') : undefined}>
            <Show when={props.matched}>
              <Icon path={CHECK} />
              <span class="pl-visually-hidden">{t('meets')}</span>
            </Show>
          </span>
        </Show>
        <span class="pl-rerun-deed" data-call={props.answers[0].toolCalls.length > 0}>
          {head(props.deed, LINE_LENGTH) || t('nothing')}
        </span>
        <Show when={props.isRecorded}>
          <span class="pl-chip">{t('recorded')}</span>
        </Show>
      </button>
      <Show when={isOpen()}>
        <div class="pl-rerun-answer">
          <Show when={props.answers.length > 1}>
            <div class="pl-rerun-line pl-muted">
              <IconButton label={t('previous')} path={LEFT} onClick={() => step(-1)} />
              {t('sample', { number: position() + 1, count: props.answers.length })}
              <IconButton label={t('next')} path={RIGHT} onClick={() => step(1)} />
            </div>
          </Show>
          <WholeAnswer answer={props.answers[position()] ?? props.answers[0]} />
        </div>
      </Show>
    </div>
  )
}
