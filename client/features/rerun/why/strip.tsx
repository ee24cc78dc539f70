import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import type { StripCell } from '../../../../src/features/rerun/why/routes.ts'
import { roleWord } from '../strings.ts'
import { t } from './strings.ts'

/** The request from its start to its end. A cell is as tall as it is suspect, and has the colour of its role. */
export function RequestStrip(props: { cells: StripCell[] }): JSX.Element {
  return (
    <figure class="pl-why-strip">
      <div role="img" aria-label={t('strip')}>
        <For each={props.cells} keyed={false}>
          {(cell) => (
            <span
              class="pl-rerun-role"
              data-role={cell().role}
              data-cause={cell().isCause}
              style={{ '--heat': cell().heat }}
            />
          )}
        </For>
      </div>
      <figcaption>
        <span class="pl-muted">{t('strip')}</span>
        <span class="pl-spacer" />
        <For each={[...new Set(props.cells.map(({ role }) => role))]}>
          {(role) => (
            <span class="pl-chip pl-rerun-role" data-role={role}>
              {roleWord(role)}
            </span>
          )}
        </For>
      </figcaption>
    </figure>
  )
}
