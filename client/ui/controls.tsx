import type { JSX } from '@solidjs/web'
import { type Component, Show } from 'solid-js'

interface ButtonProps {
  variant?: 'primary' | 'outline'
  type?: 'submit'
  class?: string
  title?: string
  disabled?: boolean
  'aria-label'?: string
  'aria-busy'?: boolean
  'aria-disabled'?: boolean
  'aria-expanded'?: boolean
  /** Give this to a toggle. */
  'aria-pressed'?: boolean
  ref?: HTMLButtonElement | ((element: HTMLButtonElement) => void)
  onClick?: JSX.EventHandler<HTMLButtonElement, MouseEvent>
  onBlur?(): void
  children?: JSX.Element
}

interface IconProps {
  /** Its name, and its tooltip. */
  label: string
  path: string
  filled?: boolean
}

/** An ARIA state as its attribute's text. Given a boolean, Solid would write an empty attribute or none. */
export const aria = (state: boolean | undefined): 'true' | 'false' | undefined =>
  state === undefined ? undefined : `${state}`

/** Lists its attributes, because spreading them would add 14 kB of Solid to the client file. */
export function Button(props: ButtonProps & Partial<IconProps>): JSX.Element {
  return (
    <button
      ref={props.ref}
      type={props.type ?? 'button'}
      class={['pl-button', props.class ?? (props.label && 'pl-icon-button')]}
      title={props.title ?? props.label}
      disabled={props.disabled}
      data-variant={props.variant}
      aria-label={props['aria-label'] ?? props.label}
      aria-busy={aria(props['aria-busy'])}
      aria-disabled={aria(props['aria-disabled'])}
      aria-expanded={aria(props['aria-expanded'])}
      aria-pressed={aria(props['aria-pressed'])}
      onClick={(event) => props.onClick?.(event)}
      onBlur={() => props.onBlur?.()}
    >
      {props.path ? <Icon path={props.path} filled={props.filled} /> : props.children}
    </button>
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

/** A button that shows only an icon, and so must have a label. */
export const IconButton: Component<ButtonProps & IconProps> = Button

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
