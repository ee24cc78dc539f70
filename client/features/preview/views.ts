export { PreviewDialog as Dialog } from './dialog.tsx'
