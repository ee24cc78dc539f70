import type { JSX } from '@solidjs/web'
import { type Accessor, Errored } from 'solid-js'
import { errorMessage } from '../../src/core/error-message.ts'
import { Button, Notice } from './controls.tsx'
import { t } from './strings.ts'

/** Every root has one: React never sees an error from a Solid update, and an uncaught one stops Solid in every view. */
export function Boundary(props: { children: JSX.Element }): JSX.Element {
  const fallback = (error: Accessor<unknown>, retry: () => void) => {
    console.error('dsh-promptlab: a view failed.', error())
    return (
      <Notice tone="error" action={<Button onClick={retry}>{t('retry')}</Button>}>
        {t('viewFailed', { reason: errorMessage(error()) })}
      </Notice>
    )
  }
  return <Errored fallback={fallback}>{props.children}</Errored>
}
