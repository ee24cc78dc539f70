import { ErrorBoundary, type JSX } from 'solid-js'
import { errorMessage } from '../../src/core/error-message.ts'
import { Button, Notice } from './controls.tsx'
import { t } from './strings.ts'

/** React never sees an error from a Solid update, so each root catches its own. */
export function Boundary(props: { children: JSX.Element }): JSX.Element {
  const fallback = (error: unknown, retry: () => void) => {
    console.error('dsh-promptlab: a view failed.', error)
    return (
      <Notice tone="error" action={<Button onClick={retry}>{t('retry')}</Button>}>
        {t('viewFailed', { reason: errorMessage(error) })}
      </Notice>
    )
  }
  return <ErrorBoundary fallback={fallback}>{props.children}</ErrorBoundary>
}
