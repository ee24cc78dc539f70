// A log holds only a reference to each image and file, and not the bytes or text that dsh sent for it. A rebuilt body
// has a "[not in the log: …]" marker in their place.
import type { ContentBlock } from '../../log/index.ts'

interface Reference {
  attachmentId?: string
  mediaType?: string
}

const referenceOf = (block: ContentBlock): Reference => block.attachment ?? {}

export const isSentImage = (block: ContentBlock): boolean => block.type === 'image' && block.offloaded !== true

export const mediaTypeOf = (block: ContentBlock): string | undefined => referenceOf(block).mediaType

export const missingBytes = (block: ContentBlock): string =>
  `[not in the log: the bytes of ${referenceOf(block).attachmentId}]`

const missingText = (block: ContentBlock): string =>
  `[not in the log: dsh's text for the ${block.type} ${referenceOf(block).attachmentId}]`

/** The text that a block of a user message or a tool result puts on the wire. */
export function inputText(block: ContentBlock): string {
  if (block.type === 'text') return block.text!
  return block.type === 'image' || block.type === 'file' ? missingText(block) : ''
}
