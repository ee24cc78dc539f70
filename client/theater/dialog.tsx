import { type JSX, onMount } from 'solid-js'
import { IconButton } from '../ui/controls.tsx'
import { CLOSE } from '../ui/icons.ts'
import { t } from './strings.ts'

/** Modal for as long as it is mounted. Close it with the function given to `children`, which also returns the focus. */
export function Dialog(props: {
  title: string
  onClose(): void
  children: (close: () => void) => JSX.Element
}): JSX.Element {
  let dialog!: HTMLDialogElement
  const close = () => dialog.close()
  onMount(() => dialog.showModal())
  return (
    <dialog
      ref={dialog}
      class="pl-th-dialog"
      aria-label={props.title}
      onClose={() => props.onClose()}
      onClick={(event) => event.target === dialog && close()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div>
        <header>
          <h2>{props.title}</h2>
          <IconButton label={t('close')} path={CLOSE} onClick={close} />
        </header>
        {props.children(close)}
      </div>
    </dialog>
  )
}
