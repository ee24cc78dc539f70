import type { JSX } from '@solidjs/web'
import { createSignal, onCleanup } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { exportRoute } from '../../../src/features/preview/routes.ts'
import { fetchRoute } from '../../api/transport.ts'
import { Button, Icon } from '../../ui/controls.tsx'
import { download } from '../../ui/download.ts'
import { DOWNLOAD } from '../../ui/icons.ts'
import { t } from './strings.ts'
import type { Viewer } from './viewer.ts'

const STATUS_MS = 4000

export type Exporter = ReturnType<typeof createExporter>

/** Everything that leaves the dialog is written whole by the host, and masked there. */
export function createExporter(viewer: Viewer) {
  const [masked, setMasked] = createSignal(true)
  const [status, setStatus] = createSignal('')
  let timer: ReturnType<typeof setTimeout> | undefined
  onCleanup(() => clearTimeout(timer))

  async function fetchText(what: 'file' | 'body' | 'curl' | 'part', row = 0, of?: 'answer'): Promise<Blob> {
    const input = { ...viewer.shown()!.query, what, of, row: String(row), exact: masked() ? '0' : '1' } as const
    return new Blob([await (await fetchRoute(exportRoute, input)).blob()], { type: 'text/plain' })
  }

  async function report(success: string, action: () => Promise<void>): Promise<void> {
    clearTimeout(timer)
    setStatus('')
    try {
      await action()
      setStatus(success)
      timer = setTimeout(() => setStatus(''), STATUS_MS)
    } catch (error) {
      setStatus(t('exportFailed', { reason: errorMessage(error) }))
    }
  }

  // Given a promise, the clipboard keeps the click's permission while the text is on its way.
  const copy = (what: 'body' | 'curl' | 'part', row?: number, of?: 'answer') =>
    report(t(masked() ? 'copiedMasked' : 'copiedExact'), () =>
      navigator.clipboard.write([new ClipboardItem({ 'text/plain': fetchText(what, row, of) })]),
    )

  const save = () =>
    report(t(masked() ? 'savedMasked' : 'savedExact'), async () =>
      download(`dsh-request-${viewer.sessionId}.json`, 'application/json', await fetchText('file')),
    )

  return { masked, setMasked, status, copy, save }
}

export function ExportBar(props: { exporter: Exporter; disabled: boolean }): JSX.Element {
  const { masked, setMasked, status, copy, save } = props.exporter
  return (
    <div class="pl-preview-exports">
      <label title={t('maskHint')}>
        <input type="checkbox" checked={masked()} onChange={(event) => setMasked(event.currentTarget.checked)} />
        {t('mask')}
      </label>
      <span class="pl-spacer pl-muted" role="status">
        {status()}
      </span>
      <Button variant="outline" disabled={props.disabled} onClick={() => copy('body')}>
        {t('copyBody')}
      </Button>
      <Button variant="outline" disabled={props.disabled} onClick={() => copy('curl')}>
        {t('copyCurl')}
      </Button>
      <Button variant="primary" disabled={props.disabled} onClick={save}>
        <Icon path={DOWNLOAD} />
        {t('download')}
      </Button>
    </div>
  )
}
