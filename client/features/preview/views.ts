export { openInChat } from './chat-link.ts'
export { PreviewDialog as Dialog } from './dialog.tsx'
export { UsageTab } from './usage/tab.tsx'
