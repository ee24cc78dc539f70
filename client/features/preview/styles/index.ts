import attempts from './attempts.css'
import dialog from './dialog.css'
import figures from './figures.css'
import pane from './pane.css'
import rows from './rows.css'
import usage from './usage.css'

export const previewCss = [dialog, attempts, pane, rows, figures, usage].join('')
