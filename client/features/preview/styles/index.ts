import attempts from './attempts.css'
import dialog from './dialog.css'
import figures from './figures.css'
import pane from './pane.css'
import rows from './rows.css'

/** In cascade order. */
export const previewCss = [dialog, attempts, pane, rows, figures].join('')
