import { unicodeEscape } from '../text.ts'
import { type CutOptions, cutTape } from './cut.ts'
import { patchFrom } from './patch.ts'
import type { Tape } from './tape.ts'

/** The page can run its own script and nothing else: whatever a log holds, it reaches no network. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"

/**
 * Control characters and marks that reorder text. They are kept out of the file, as a terminal that prints it obeys
 * them.
 */
const CONTROLS = /[\p{Control}\p{Bidi_Control}]/gu

const escapeTitle = (text: string) =>
  text.replace(CONTROLS, ' ').replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)

const escapeJson = (json: string) => json.replaceAll('<', '\\u003c').replace(CONTROLS, unicodeEscape)

/** One HTML file that replays offline. `player` is the source of the standalone player. */
export function exportHtml(tape: Tape, options: CutOptions, player: string): string {
  const cut = cutTape(tape, options)
  if (cut.cues.length === 0) throw new RangeError('There is nothing to replay in those turns.')
  const data = escapeJson(JSON.stringify(patchFrom(cut, 0)))
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeTitle(cut.info.title || cut.info.id)}</title>
</head>
<body>
<script type="application/json" id="tape">${data}</script>
<script>${player.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>
</body>
</html>
`
}
