// dsh supplies React at run time. This is all of it that the mount uses.
declare module 'react' {
  export function createElement(type: string | (() => unknown), props: object): unknown
  export function useSyncExternalStore<Value>(subscribe: (listener: () => void) => () => void, read: () => Value): Value
  export function useRef<Value>(initial: Value): { current: Value }
  export function useLayoutEffect(effect: () => void | (() => void), dependencies?: unknown[]): void
}
