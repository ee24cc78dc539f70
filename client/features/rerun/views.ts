export { RerunDialog } from './dialog.tsx'
