import type { JSX } from '@solidjs/web'
import { createSignal, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { exportHtml } from '../../../src/core/timeline/export.ts'
import type { Tape } from '../../../src/core/timeline/tape.ts'
import { playerRoute } from '../../../src/features/theater/routes.ts'
import { call } from '../../api/transport.ts'
import { Button, Notice } from '../../ui/controls.tsx'
import { download } from '../../ui/download.ts'
import { TheaterDialog } from './dialog.tsx'
import { t } from './strings.ts'

export function ExportDialog(props: { tape: Tape; onClose(): void }): JSX.Element {
  const { tape } = props
  const [first, last] = [tape.cues[0]?.turn ?? 1, tape.cues.at(-1)?.turn ?? 1]
  const [fromTurn, setFromTurn] = createSignal(first)
  const [toTurn, setToTurn] = createSignal(last)
  const [mask, setMask] = createSignal(true)
  const [failure, setFailure] = createSignal<string>()

  async function save(): Promise<void> {
    try {
      const options = { fromTurn: fromTurn(), toTurn: toTurn(), mask: mask() }
      download(`dsh-replay-${tape.info.id}.html`, 'text/html', exportHtml(tape, options, await call(playerRoute, {})))
      props.onClose()
    } catch (error) {
      setFailure(errorMessage(error))
    }
  }

  return (
    <TheaterDialog title={t('exportTitle')} onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          void save()
        }}
      >
        <p class="pl-muted">{t('exportHint')}</p>
        <div class="pl-th-fields">
          <label class="pl-th-choice">
            {t('fromTurn')}
            <input
              class="pl-input"
              type="number"
              required
              autofocus
              min={first}
              max={last}
              value={first}
              onInput={(event) => setFromTurn(event.currentTarget.valueAsNumber)}
            />
          </label>
          <label class="pl-th-choice">
            {t('toTurn')}
            <input
              class="pl-input"
              type="number"
              required
              min={fromTurn()}
              max={last}
              value={last}
              onInput={(event) => setToTurn(event.currentTarget.valueAsNumber)}
            />
          </label>
        </div>
        <Show when={failure()}>
          <Notice tone="error">{failure()}</Notice>
        </Show>
        <footer>
          <label class="pl-th-choice pl-spacer">
            <input type="checkbox" checked onChange={(event) => setMask(event.currentTarget.checked)} />
            {t('mask')}
          </label>
          <Button type="submit" variant="primary">
            {t('download')}
          </Button>
        </footer>
      </form>
    </TheaterDialog>
  )
}
