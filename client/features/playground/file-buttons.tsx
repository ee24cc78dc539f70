import type { JSX } from '@solidjs/web'
import { MAX_DRAFT_BYTES } from '../../../src/features/playground/routes.ts'
import { IconButton } from '../../ui/controls.tsx'
import { download } from '../../ui/download.ts'
import { DOWNLOAD, UPLOAD } from '../../ui/icons.ts'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

async function readText(file: File): Promise<string> {
  if (file.size > MAX_DRAFT_BYTES)
    throw new Error(t('fileTooLarge', { name: file.name, limit: MAX_DRAFT_BYTES / 2 ** 20 }))
  const bytes = await file.arrayBuffer()
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new Error(t('fileNotText', { name: file.name }))
  }
}

export function OpenFileButton(props: { workbench: Workbench }): JSX.Element {
  const { attempt, actions } = props.workbench
  let picker!: HTMLInputElement
  function open(): void {
    const [file] = picker.files ?? []
    if (file) attempt(async () => actions.open(await readText(file)))
    // Cleared, so that choosing the same file again fires another change event.
    picker.value = ''
  }
  return (
    <>
      <input ref={picker} type="file" hidden onChange={open} />
      <IconButton label={t('openFile')} path={UPLOAD} onClick={() => picker.click()} />
    </>
  )
}

export function SaveFileButton(props: { workbench: Workbench }): JSX.Element {
  const { sessionId, buffer } = props.workbench
  return (
    <IconButton
      label={t('saveFile')}
      path={DOWNLOAD}
      onClick={() => download(`dsh-playground-${sessionId}.txt`, 'text/plain', buffer.document.text)}
    />
  )
}
