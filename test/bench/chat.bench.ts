// The size of Chat Mode's first request beside Standard mode's, and what Gemini Mode adds to a turn.
import { streamTurn } from '../../src/completion/gemini/turn.ts'
import { startDsh } from '../rig/dsh.ts'
import { bestOf, report } from './measure.ts'

const dsh = await startDsh({ config: { features: { suggest: false } } })
try {
  const firstRequestBytes = async (mode) => {
    dsh.endpoint.reset()
    await dsh.turn(await dsh.createSession(mode), 'Hello')
    return Buffer.byteLength(JSON.stringify(dsh.endpoint.requests.find(({ kind }) => kind === 'chat').body))
  }
  const [chat, standard] = [await firstRequestBytes('chatmode'), await firstRequestBytes('standard')]
  const detail = `${standard} B against ${chat} B`
  report("First request, Standard mode's size over Chat Mode's", standard / chat, { atLeast: 50, detail })
} finally {
  await dsh.stop()
}

const settings = {
  prefix: 'P',
  postfix: 'Gemini\n',
  model: 'm',
  maxTokens: 1,
  stops: [],
  contextWindow: 1e6,
  echo: true,
}
const human = (text) => ({ role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text }] })
function answer(completion) {
  const response = { format: 1, postfix: settings.postfix, dropped: 0, questions: 1, completion }
  return {
    role: 'assistant',
    source: { kind: 'model', replayState: { response } },
    content: [{ type: 'text', text: completion }],
  }
}
const rounds = (count, text) => Array.from({ length: count }, () => [human(text), answer(text)]).flat()

const SHAPES = {
  '10,000 tiny rounds': rounds(10_000, 'Yes, please.'),
  '300 rounds of Chinese': rounds(300, '这是一个比较长的中文句子。\n'.repeat(100)),
  'one line of 2 MB': rounds(1, 'word '.repeat(200_000)),
}
for (const [shape, history] of Object.entries(SHAPES)) {
  const messages = [...history, human('And now?')]
  async function* complete(body) {
    JSON.stringify(body)
    yield { kind: 'text', text: 'Done.', tokens: [] }
    yield { kind: 'end', reason: 'stop' }
  }
  const ours = await bestOf(9, () => Array.fromAsync(streamTurn({ messages, questions: 1, complete }, settings)))
  const floor = await bestOf(9, () =>
    JSON.stringify(messages.map(({ role, content }) => ({ role, content: content[0].text }))),
  )
  const detail = `${ours.toFixed(1)} ms against ${floor.toFixed(1)} ms`
  report(`Gemini request over plain chat JSON, ${shape}`, ours / floor, { detail })
}
