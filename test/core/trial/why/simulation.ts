// A model that acts at one rate when its request holds the planted pieces, and at another when it does not.
import { editableRequest } from '../../../../src/core/trial/editable.ts'
import { DEFAULT_MAX_CALLS } from '../../../../src/core/trial/limits.ts'
import { isDropped } from '../../../../src/core/trial/why/drop.ts'
import { Halt } from '../../../../src/core/trial/why/lab.ts'
import { piecesOf } from '../../../../src/core/trial/why/pieces.ts'
import { searchForCause } from '../../../../src/core/trial/why/search.ts'
import { call, header, logOf, reply, result, selectIn, system, text, tool, user } from '../../request/support.ts'

/** Mulberry32. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e37_79b1)
  return () => {
    state = (state + 0x6d2b_79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}

const prose = (count, separator = ' ') =>
  Array.from({ length: count }, (_, at) => `This is plain sentence ${at}.`).join(separator)

/** A session of 14 file reads. It has 200 pieces for each unit of `scale`, near enough. */
export function readingSession(scale = 1) {
  const reads = Array.from({ length: 14 }, (_, at) => [
    reply([{ type: 'reasoning', text: prose(scale) }, text(prose(scale)), call(`c${at}`, `{"file_path":"${at}.md"}`)]),
    result(`c${at}`, prose(10 * scale - 1, '\n')),
  ])
  const log = logOf(
    header({ tools: ['glob', 'run', 'write'].map((name) => tool(name, prose(3 * scale))) }),
    system(prose(12 * scale)),
    user(prose(4 * scale)),
    user(prose(5 * scale), { kind: 'plugin', plugin: 'instructions' }),
    ...reads.flat(),
    reply([call('last')]),
  )
  const request = editableRequest(selectIn(log).rebuilt)
  const { parts } = request
  const pieces = piecesOf(request, 'glob')
  const kindOf = ({ kind, part, passage }) => {
    const { label, passages } = parts[part]
    return [kind, label.role, label.role === 'user' && label.detail, passages[passage].type].join()
  }
  return { request, pieces, kinds: [...Map.groupBy(pieces.keys(), (piece) => kindOf(pieces[piece])).values()] }
}

/** `count` pieces, of which none holds another. Each is of a random kind, and at a random place within that kind. */
function plant({ pieces, kinds }, count, random) {
  const pick = (list) => list[Math.floor(random() * list.length)]
  const planted = []
  while (planted.length < count) {
    const piece = pick(pick(kinds))
    const isTied = (other) => other === piece || pieces[other].holder === piece || pieces[piece].holder === other
    if (!planted.some(isTied)) planted.push(piece)
  }
  return planted.sort((a, b) => a - b)
}

/** `rule` is `every` if the planted pieces are needed together, and `some` if each is enough. */
function simulatedModel(session, seed, { high, low, count = 1, rule = 'every', failing = 0 }) {
  const random = seeded(seed)
  const planted = plant(session, count, random)
  async function experiment(drop) {
    if (failing > 0 && random() < failing) return 'failed'
    const isPresent = planted[rule]((piece) => !isDropped(session.pieces, drop, piece))
    return random() < (isPresent ? high : low) ? 'matched' : 'missed'
  }
  return { planted, experiment }
}

/** Every call counts toward `maxCalls`, a failed one too. */
export async function simulate(session, seed, model, { maxCalls = DEFAULT_MAX_CALLS, observations = [] } = {}) {
  const { planted, experiment } = simulatedModel(session, seed, model)
  let calls = 0
  async function capped(drop) {
    if (calls === maxCalls) throw new Halt('cap')
    calls++
    return experiment(drop)
  }
  const finding = await searchForCause({ pieces: session.pieces, experiment: capped, observations })
  const named = finding.causes.map(({ piece }) => piece)
  return { ...finding, planted, named, observations, calls, isRight: `${named}` === `${planted}` }
}
