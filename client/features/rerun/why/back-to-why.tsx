import type { JSX } from '@solidjs/web'
import { onSettled } from 'solid-js'
import { Button } from '../../../ui/controls.tsx'
import { setHandover } from './handover.ts'
import { t } from './strings.ts'

/** It takes the focus from the button that opened Rerun, which is gone, and on leaving hands it to the button beside it. */
export function BackToWhy(): JSX.Element {
  let button!: HTMLButtonElement
  onSettled(() => button.focus())
  function goBack(): void {
    ;(button.nextElementSibling as HTMLElement).focus()
    setHandover(undefined)
  }
  return (
    <Button ref={(element) => (button = element)} variant="outline" onClick={goBack}>
      {t('back')}
    </Button>
  )
}
