import type { JSX } from '@solidjs/web'
import { Show } from 'solid-js'
import { type Excerpt, EXCERPT_LENGTH } from '../../../src/features/preview/routes.ts'
import { Button, IconButton } from '../../ui/controls.tsx'
import { LEFT, RIGHT } from '../../ui/icons.ts'
import { count, t } from './strings.ts'

/** Opens a long text, and turns the pages of one that is longer than an excerpt. */
export function Pager(props: {
  excerpt: Excerpt
  isOpen: boolean
  canClose: boolean
  onOpen(from: number | undefined): void
}): JSX.Element {
  const to = () => props.excerpt.from + props.excerpt.text.length
  const isWhole = () => props.excerpt.text.length === props.excerpt.length
  const fits = () => props.excerpt.length <= EXCERPT_LENGTH
  const length = () => count(props.excerpt.length)
  const toggle = () => props.onOpen(props.isOpen ? undefined : fits() ? 0 : props.excerpt.from)
  return (
    <Show when={!isWhole() || (props.isOpen && props.canClose)}>
      <div class="pl-preview-pager">
        <Show when={props.canClose}>
          <Button variant="outline" onClick={toggle}>
            {props.isOpen ? t('showLess') : t(fits() ? 'showAll' : 'showMore', { length: length() })}
          </Button>
        </Show>
        <Show when={props.isOpen && !isWhole()}>
          <IconButton
            label={t('earlierText')}
            path={LEFT}
            aria-disabled={props.excerpt.from === 0}
            onClick={() => props.onOpen(Math.max(0, props.excerpt.from - EXCERPT_LENGTH))}
          />
          {t('excerpt', { from: count(props.excerpt.from + 1), to: count(to()), length: length() })}
          <IconButton
            label={t('laterText')}
            path={RIGHT}
            aria-disabled={to() === props.excerpt.length}
            onClick={() => to() < props.excerpt.length && props.onOpen(to())}
          />
        </Show>
      </div>
    </Show>
  )
}
