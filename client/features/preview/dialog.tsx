import type { JSX } from '@solidjs/web'
import { Match, Switch } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { addStyles } from '../../ui/add-styles.ts'
import { Boundary } from '../../ui/boundary.tsx'
import { Button, IconButton, Placeholder } from '../../ui/controls.tsx'
import { CLOSE } from '../../ui/icons.ts'
import { Modal } from '../../ui/modal.tsx'
import { AttemptList } from './attempt-list.tsx'
import { createExporter, ExportBar } from './exports.tsx'
import { closeRequestPreview, type PreviewTarget } from './open.ts'
import { RequestPane } from './request-pane.tsx'
import { t } from './strings.ts'
import { previewCss } from './styles/index.ts'
import { createViewer } from './viewer.ts'

export function PreviewDialog(props: { target: PreviewTarget }): JSX.Element {
  addStyles(previewCss)
  const viewer = createViewer(props.target)
  const exporter = createExporter(viewer)
  let searchInput: HTMLInputElement | undefined

  function onKeyDown(event: KeyboardEvent): void {
    // The browser's own search would see only the rows on screen.
    if (event.key !== 'f' || !(event.ctrlKey || event.metaKey) || !searchInput?.isConnected) return
    event.preventDefault()
    searchInput.select()
  }

  return (
    <Modal class="pl-preview" label={t('title')} onClose={closeRequestPreview} onKeyDown={onKeyDown}>
      <div class="pl-preview-card">
        <div class="pl-preview-title">
          <h2>{t('title')}</h2>
          <IconButton label={t('close')} path={CLOSE} onClick={closeRequestPreview} />
        </div>
        <AttemptList viewer={viewer} />
        <div class="pl-preview-main">
          <Boundary>
            <Switch fallback={<Placeholder title={t('loading')} />}>
              <Match when={viewer.isEmpty()}>
                <Placeholder title={t('empty')}>{t('emptyHint')}</Placeholder>
              </Match>
              <Match when={viewer.error()}>
                <Placeholder title={t('failed')}>
                  <p>{errorMessage(viewer.error())}</p>
                  <Button variant="outline" onClick={viewer.retry}>
                    {t('retry')}
                  </Button>
                </Placeholder>
              </Match>
              <Match when={viewer.shown()}>
                {(shown) => (
                  <RequestPane
                    shown={shown()}
                    viewer={viewer}
                    exporter={exporter}
                    searchRef={(input) => (searchInput = input)}
                  />
                )}
              </Match>
            </Switch>
          </Boundary>
        </div>
        <ExportBar exporter={exporter} disabled={!viewer.shown()} />
      </div>
    </Modal>
  )
}
