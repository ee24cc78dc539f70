import type { JSX } from '@solidjs/web'
import { errorMessage } from '../../src/core/error-message.ts'
import { Button, Notice } from './controls.tsx'
import { Modal } from './modal.tsx'
import { t } from './strings.ts'

/** Stands in for a dialog whose script could not be fetched. */
export function FailedDialog(props: { label: string; error: unknown; onClose(): void }): JSX.Element {
  return (
    <Modal class="pl-failed-dialog" label={props.label} onClose={props.onClose}>
      <Notice tone="error" action={<Button onClick={props.onClose}>{t('close')}</Button>}>
        {errorMessage(props.error)}
      </Notice>
    </Modal>
  )
}
