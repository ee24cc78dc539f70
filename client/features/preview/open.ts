import { createSignal } from 'solid-js'

export interface PreviewTarget {
  sessionId: string
  /** The latest request that fits the numbers given. */
  turn?: number
  step?: number
  attempt?: number
}

const [previewTarget, setPreviewTarget] = createSignal<PreviewTarget | undefined>(undefined, { ownedWrite: true })
export { previewTarget }

/** Opens the dialog on any session that dsh has, whether or not it is the one shown. */
export const openRequestPreview = (target: PreviewTarget): void => void setPreviewTarget(target)

export const closeRequestPreview = (): void => void setPreviewTarget(undefined)
