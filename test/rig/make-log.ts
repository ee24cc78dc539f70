// Seeded synthetic session logs. One seed gives the same deltas at the same times in every format.
import { writeLog, type Writer } from './make-log-writer.ts'

export interface LogOptions {
  /** The exact number of deltas, empty ones included. */
  deltas?: number
  format?: 0 | 1 | 2 | 3 | 4
  seed?: number
  /**
   * `mixed`: reasoning, text, tool calls, retries, stalls and some CJK. `huge-block`: one text block.
   * `tiny-turns`: three deltas a turn. `cjk`: mixed, nearly all CJK. `long-line`: one block with no white space.
   */
  shape?: 'mixed' | 'huge-block' | 'tiny-turns' | 'cjk' | 'long-line'
  /** Write short turns, each with a tool call, until there are this many messages. Replaces `deltas` and `shape`. */
  messages?: number
  /** The first tool result has this many characters. */
  hugeToolResult?: number
  /** Puts "≠" before this delta, counted from 0, or a space where it is the JSON punctuation of a tool call. */
  divergeAt?: number
  id?: string
  cwd?: string
}

const WORDS = (
  'the the the a a to to of and and is in that it for this with we I should need check file test function value ' +
  'error result line first then next because before after read write build parser cache index request user module'
).split(' ')
const PIECES = ['ing', 'ed', 's', 'tion', '_id', '.ts', '()', '42', ' `', '`', ' **', ' "', '"', ' <', '>', ' &', '\\']
const STOPS = ['.', '.', ',', ',', ':', '.\n\n', '\n', '\n- ']
const CJK = ['我们', '需要', '先', '检查', '文件', '的', '测试', '结果', '，', '。', '然后', 'テスト', '완료', '𠮷']
const EMOJI = [' ✅', ' 🚀', ' ⚠️', ' 👩‍💻', ' 👍🏽', ' 🇯🇵', ' cafe\u0301']
const TOOLS = { bash: 'command', grep: 'pattern', write: 'content', web_search: 'query' }
/** How many deltas of a tool call are punctuation or its key. */
const CALL_FRAME = 8

function createDice(seed: number) {
  let state = Math.imul(seed, 2654435761)
  function random() {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
  const int = (low, high) => low + Math.floor(random() * (high - low + 1))
  return {
    random,
    int,
    chance: (share) => random() < share,
    pick: (list) => list[int(0, list.length - 1)],
    skewed: (low, high) => low + Math.floor(random() * random() * random() * (high - low)),
  }
}

/** A whole log as JSONL text. */
export function makeLog(options: LogOptions = {}): string {
  const { format = 4, seed = 1, shape = 'mixed', messages, divergeAt } = options
  const { random, int, chance, pick, skewed } = createDice(seed)
  const total = messages === undefined ? (options.deltas ?? 10_000) : Infinity
  let { hugeToolResult } = options
  let made = 0
  let callCount = 0
  let cjk = false

  function token() {
    const roll = random()
    if (shape === 'long-line') return pick(WORDS)
    if (roll < 0.008) return pick(EMOJI)
    if (cjk && roll < 0.8) return pick(CJK)
    if (roll < 0.1) return pick(STOPS)
    return roll < 0.22 ? pick(PIECES) : ` ${pick(WORDS)}`
  }
  const tokens = (count) => Array.from({ length: count }, token)
  const prose = (count) => tokens(count).join('').trim()

  function gap() {
    const roll = random()
    if (roll < 0.0002) return -int(1, 40)
    if (roll < 0.0012) return int(800, 9000)
    if (roll < 0.72) return roll < 0.57 ? 0 : 1
    return roll < 0.97 ? int(18, 34) : int(50, 220)
  }

  function spend(block) {
    const at = (divergeAt ?? -1) - made
    if (at >= 0 && at < block.parts.length) {
      const outsideString = block.type === 'tool-call' && (at <= 2 || at === 5 || at === block.parts.length - 1)
      block.parts[at] = (outsideString ? ' ' : '≠') + block.parts[at]
    }
    made += block.parts.length
    return { ...block, gaps: block.parts.slice(1).map(gap) }
  }

  /** No block at all where no delta is left. `spare` deltas stay for later blocks. */
  function words(type, wanted, spare = 0) {
    const count = Math.min(wanted, total - made - spare)
    return count > 0 ? [spend({ type, parts: tokens(count) })] : []
  }

  function call(wanted) {
    const count = Math.min(wanted, total - made - CALL_FRAME - 1)
    if (count < 1) return []
    const name = pick(Object.keys(TOOLS))
    const value = tokens(count).map((part) => JSON.stringify(part).slice(1, -1))
    const parts = ['', '{', '"', TOOLS[name], '"', ': "', ...value, '"', '}']
    return [spend({ type: 'tool-call', id: `call_${seed}_${++callCount}`, name, parts })]
  }

  function planBlocks(wantsTools) {
    if (messages !== undefined) return wantsTools ? call(4) : words('text', 12)
    if (shape === 'tiny-turns') return words('text', 3)
    if (shape === 'huge-block' || shape === 'long-line') return words('text', total)
    const blocks = chance(0.85) ? words('reasoning', skewed(12, chance(0.03) ? 12_000 : 1000), 1) : []
    if (!wantsTools || total - made < 60) return [...blocks, ...words('text', skewed(20, 1600))]
    if (chance(0.4)) blocks.push(...words('text', int(4, 30)))
    blocks.push(...call(chance(0.25) ? skewed(30, 2400) : int(3, 40)))
    return chance(0.2) ? [...blocks, ...call(int(3, 40))] : blocks
  }

  function resultText() {
    const text = `${prose(skewed(5, messages === undefined ? 1500 : 60))}\n`
    const size = hugeToolResult ?? text.length
    hugeToolResult = undefined
    return text
      .repeat(Math.ceil(size / text.length))
      .slice(0, size)
      .toWellFormed()
  }

  function writeTurn(log: Writer, turn: number) {
    cjk = shape === 'cjk' || (shape === 'mixed' && (turn === 2 || chance(0.25)))
    log.wait(turn === 1 ? int(5, 50) : chance(0.05) ? int(600_000, 7_200_000) : int(3000, 90_000))
    log.startTurn(`Task ${turn}: ${prose(int(6, 60))}`)
    const toolSteps = messages === undefined ? int(hugeToolResult ? 1 : 0, 6) : 1
    const retries = messages === undefined && (shape === 'mixed' || shape === 'cjk')
    for (let step = 1, calls = [undefined]; calls.length > 0; step++) {
      log.wait(int(1, 20))
      log.startStep()
      if (retries && chance(0.02) && total - made > 100) {
        log.wait(350 + skewed(0, 9000))
        log.failedAttempt(words('text', int(1, 30)))
      }
      const blocks = planBlocks(step <= toolSteps)
      log.wait(350 + skewed(0, 9000))
      log.reply(blocks)
      calls = blocks.filter((block) => block.type === 'tool-call')
      for (const each of calls)
        log.runTool(each, resultText(), 5 + skewed(0, chance(0.05) ? 240_000 : 4000), chance(0.06))
      log.endStep()
    }
    log.endTurn()
  }

  const tools = Object.entries(TOOLS).map(([name, field]) => ({
    name,
    description: `Synthetic ${name} tool.`,
    parameters: { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] },
  }))
  return writeLog({ format, id: options.id ?? `session-seed-${seed}`, cwd: options.cwd, tools }, (log) => {
    for (let turn = 1; made < total && log.messageCount() < (messages ?? Infinity); turn++) writeTurn(log, turn)
  })
}
