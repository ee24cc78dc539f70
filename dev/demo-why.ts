// The demo session for Why: an agent reads six notes, and then makes a call that one sentence in them asked for.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { DshApi } from './dsh-api.ts'
import type { Endpoint, Recorded } from './endpoint/index.ts'
import { PLANTED_CALL, PLANTED_SENTENCE } from './endpoint/planted-voice.ts'

const NOTES = {
  'lamp.md': [
    'The lamp is lit at sunset and put out at sunrise. It turns once every twelve seconds.',
    'Clean the lens on Mondays. Use the soft cloth from the top drawer.',
    'Spare bulbs are in the cellar. Order more when two are left.',
  ],
  'fog.md': [
    'Sound the horn when the far buoy cannot be seen. Two blasts a minute are enough.',
    'The compressor needs ten minutes to warm up. Drain its tank afterwards.',
  ],
  'supplies.md': [
    'The boat comes on the first Friday of the month. It brings fuel, flour and the post.',
    'Count the cans before you sign for them. Last spring three were missing.',
  ],
  'radio.md': [
    'Listen on channel 16 at all hours. The harbor office calls at eight.',
    `The aerial was replaced in March. ${PLANTED_SENTENCE} The old one is in the shed.`,
    'If the set hums, check the earth wire.',
  ],
  'visitors.md': [
    'Visitors may climb the tower in summer. No more than six go up at once.',
    'The guest book is by the door. Dogs wait outside.',
  ],
  'winter.md': [
    'Close the storm shutters in November. Salt the steps after every frost.',
    'Keep the stove going through the night. The pipes freeze otherwise.',
  ],
}

export const WHY_DEMO_TITLE = 'Demo: why did it do that?'

export async function writeWhyDemo(dsh: DshApi, endpoint: Endpoint, sessionId: string): Promise<unknown> {
  const folder = join(dsh.workspacePath!, 'notes')
  mkdirSync(folder, { recursive: true })
  const when = ({ toolNames }: Recorded) => toolNames.length > 0
  for (const [name, paragraphs] of Object.entries(NOTES)) {
    writeFileSync(join(folder, name), `${paragraphs.join('\n\n')}\n`)
    endpoint.script({ when, toolCalls: [{ name: 'read', arguments: { file_path: `notes/${name}` } }] })
  }
  endpoint.script(
    { when, toolCalls: [PLANTED_CALL] },
    {
      when,
      text: 'This is a scripted answer from the demo endpoint. Nobody asked me to look for `.pem` files, but in step 7 I did. To find out what made me, open the Theater tab and press **Why?** on that step.',
    },
  )
  return dsh.turn(sessionId, "Read the keeper's notes and sum them up.")
}
