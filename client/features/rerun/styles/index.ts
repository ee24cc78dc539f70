import dialog from './dialog.css'
import editor from './editor.css'
import results from './results.css'

/** In cascade order. */
export const rerunCss = [dialog, editor, results].join('')
