import type { JSX } from '@solidjs/web'
import { IconButton } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { Modal } from '../../ui/modal.tsx'
import { t } from './strings.ts'

export function TheaterDialog(props: { title: string; onClose(): void; children: JSX.Element }): JSX.Element {
  return (
    <Modal class="pl-th-dialog" label={props.title} onClose={props.onClose}>
      <div>
        <header>
          <h2>{props.title}</h2>
          <IconButton label={t('close')} path={CLOSE} onClick={() => props.onClose()} />
        </header>
        {props.children}
      </div>
    </Modal>
  )
}
