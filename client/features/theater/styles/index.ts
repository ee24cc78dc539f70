import dialogs from './dialogs.css'
import layout from './layout.css'
import scrubber from './scrubber.css'
import stage from './stage.css'
import timings from './timings.css'
import transport from './transport.css'

/** What the tab and an export share, in cascade order. */
export const theaterCss = [layout, stage, scrubber, transport, timings, dialogs].join('')
