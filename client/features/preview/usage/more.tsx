import type { JSX } from '@solidjs/web'
import { type Accessor, createSignal, Show } from 'solid-js'
import { Button } from '../../../ui/controls.tsx'
import { count, t } from '../strings.ts'

const FIRST_ROWS = 12
const MORE_ROWS = 50

/** The first rows of a table, and the button that adds more of them. */
export function createMore<Row>(rows: Accessor<Row[]>): { shown: Accessor<Row[]>; button: JSX.Element } {
  const [limit, setLimit] = createSignal(FIRST_ROWS)
  const button = (
    <Show when={rows().length > limit()}>
      <Button variant="outline" onClick={() => setLimit(limit() + MORE_ROWS)}>
        {t('usage.more', { count: count(rows().length - limit()) })}
      </Button>
    </Show>
  )
  return { shown: () => rows().slice(0, limit()), button }
}
