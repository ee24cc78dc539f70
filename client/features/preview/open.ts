import { createSignal } from 'solid-js'
import type { PreviewTab } from '../../../src/features/preview/routes.ts'

export interface PreviewTarget {
  sessionId: string
  /** The latest request that fits the numbers given. */
  turn?: number
  step?: number
  attempt?: number
  tab?: PreviewTab
  /** A row of the request to bring into view. */
  row?: number
}

const [previewTarget, setPreviewTarget] = createSignal<PreviewTarget | undefined>(undefined, { ownedWrite: true })
export { previewTarget }

/** Opens the dialog on any session that dsh has, whether or not it is the one shown. */
export const openRequestPreview = (target: PreviewTarget): void => void setPreviewTarget(target)

export const closeRequestPreview = (): void => void setPreviewTarget(undefined)
