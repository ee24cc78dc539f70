import { writeLog } from '../../rig/make-log-writer.ts'

const text = (words) => [{ type: 'text', parts: words.split(/(?= )/) }]

/** A log of one turn with one step, in which `script` writes the model's part. It returns how the turn ends, if not well. */
export function oneTurn(script, { format = 4, prompt = 'Count', ...options } = {}) {
  return writeLog({ format, ...options }, (log) => {
    log.startTurn(prompt)
    log.startStep()
    log.wait(100)
    const end = script(log)
    if (end === 'open') return
    log.endStep()
    log.endTurn(typeof end === 'string' ? end : 'completed')
  })
}

export const answered = (words, options?) => oneTurn((log) => log.reply(text(words)), options)

export const stopped = (words, options?) =>
  oneTurn((log) => (words && log.reply(text(words), { cancelled: true }), 'aborted'), options)

export const retried = (lost, words, options?) =>
  oneTurn((log) => (log.failedAttempt(lost ? text(lost) : []), log.reply(text(words))), options)

export const failed = (words, options?) => oneTurn((log) => (log.failedAttempt(text(words)), 'error'), options)

export const atLimit = (words, options?) =>
  answered(words, options)
    .replace('"kind":"stop"', '"kind":"max-tokens"')
    .replace('"kind":"completed"', '"kind":"max-tokens"')

/** As format 0 stands on disk while the model writes. */
export function running(words) {
  const whole = answered(words, { format: 0 })
  return whole.slice(0, whole.lastIndexOf('\n', whole.indexOf('"block-end"')) + 1)
}

/** A Playground run. Each sample is its text and how it ended; without `isOver`, the run still streams. */
export function sampled(samples, { isOver = true } = {}) {
  const log = oneTurn(
    (log) => {
      const write = (chunk) => log.event('assistant/chunk', { turn: 1, step: 1, chunk })
      for (const index of samples.keys()) write({ type: 'block-start', index, blockType: 'text' })
      for (const [index, [text]] of [...samples.entries()].reverse())
        if (text) write({ type: 'text-delta', index, text })
      if (!isOver) return 'open'
      const content = samples.map(([text]) => ({ type: 'text', text }))
      content.forEach((block, index) => write({ type: 'block-end', index, block }))
      write({ type: 'finish', reason: { kind: 'stop' } })
      const response = { samples: samples.map(([, end = 'stop']) => ({ facts: { end } })) }
      const message = { role: 'assistant', content, source: { kind: 'model', replayState: { response } } }
      log.event('assistant/message', { turn: 1, step: 1, message }, { surfaceOp: 'append' })
    },
    { format: 0 },
  )
  return log.replaceAll('deepseek-official', 'completion-beta')
}
