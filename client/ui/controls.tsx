import { type JSX, Show, splitProps } from 'solid-js'

interface ButtonProps extends JSX.ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'outline'
  onClick?: JSX.EventHandler<HTMLButtonElement, MouseEvent>
}

/** Give a toggle `aria-pressed`. */
export function Button(props: ButtonProps): JSX.Element {
  // Solid delegates a handler that comes through a spread, which leaves a listener on dsh's document for good.
  const [own, rest] = splitProps(props, ['variant', 'class', 'onClick'])
  return (
    <button
      type="button"
      class={`pl-button ${own.class ?? ''}`}
      data-variant={own.variant}
      {...rest}
      on:click={(event) => own.onClick?.(event)}
    />
  )
}

/** `path` is stroked on a 16 by 16 grid. */
export function Icon(props: { path: string; filled?: boolean }): JSX.Element {
  return (
    <svg class="pl-icon" viewBox="0 0 16 16" fill={props.filled ? 'currentColor' : 'none'} aria-hidden="true">
      <path d={props.path} />
    </svg>
  )
}

export function IconButton(props: ButtonProps & { label: string; path: string; filled?: boolean }): JSX.Element {
  const [own, rest] = splitProps(props, ['label', 'path', 'filled'])
  return (
    <Button class="pl-icon-button" aria-label={own.label} title={own.label} {...rest}>
      <Icon path={own.path} filled={own.filled} />
    </Button>
  )
}

export function Notice(props: {
  tone: 'info' | 'warn' | 'error'
  action?: JSX.Element
  children: JSX.Element
}): JSX.Element {
  return (
    <div class="pl-notice" data-tone={props.tone} role={props.tone === 'error' ? 'alert' : 'status'}>
      <span>{props.children}</span>
      {props.action}
    </div>
  )
}

/** Fills a view that is empty, loading or failed. `children` says what to do next. */
export function Placeholder(props: { title: string; children?: JSX.Element }): JSX.Element {
  return (
    <div class="pl-placeholder" role="status">
      <strong>{props.title}</strong>
      <Show when={props.children}>{(hint) => <div>{hint()}</div>}</Show>
    </div>
  )
}
