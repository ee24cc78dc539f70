import type { JSX } from '@solidjs/web'
import { createSignal } from 'solid-js'
import { Button } from '../../ui/controls.tsx'
import { t } from './strings.ts'

/** The first press shows `question`, and the second deletes. A double click is one press. */
export function DeleteButton(props: { question: string; onDelete(): void }): JSX.Element {
  const [isAsked, setAsked] = createSignal(false)
  function onPress({ detail }: MouseEvent): void {
    if (detail > 1) return
    if (isAsked()) props.onDelete()
    setAsked(!isAsked())
  }
  return (
    <Button variant={isAsked() ? 'outline' : undefined} onClick={onPress} onBlur={() => setAsked(false)}>
      {isAsked() ? props.question : t('delete')}
    </Button>
  )
}
