// JSON.parse reads any depth, but masking and printing recurse, so a log can hold JSON that overflows the stack.
import type { Entry, SessionLog } from '../core/log/index.ts'

const MAX_DEPTH = 500

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null

function isTooDeep(value: unknown): boolean {
  let level = [value].filter(isNested)
  for (let depth = 0; level.length > 0; depth++) {
    if (depth === MAX_DEPTH) return true
    level = level.flatMap((each) => Object.values(each).filter(isNested))
  }
  return false
}

function parsed(json: string | undefined): unknown {
  try {
    return JSON.parse(json ?? '')
  } catch {
    return undefined
  }
}

/** What in the entry is nested too deeply, if anything is. */
function deepPart(entry: Entry): string | undefined {
  if (entry.kind === 'marker') return isTooDeep(entry.data) ? `The event ${entry.type}` : undefined
  if (entry.kind !== 'message') return undefined
  const call = entry.message.content.find((block) => isTooDeep(parsed(block.arguments)))
  if (call) return `The call of the tool ${call.name}`
  return isTooDeep(entry.message) ? 'A message' : undefined
}

/** Runs `work`. If it overflows the stack and a log holds JSON that would do so, the error names that JSON instead. */
export async function refusingDeepJson<Result>(logs: SessionLog[], work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    for (const entry of logs.flatMap(({ entries }) => entries)) {
      const part = deepPart(entry)
      if (!part) continue
      const fault = `holds JSON that is nested over ${MAX_DEPTH} levels deep, so the request cannot be rebuilt`
      throw new Error(`${part} in turn ${entry.turn}, step ${entry.step} ${fault}.`, { cause: error })
    }
    throw error
  }
}
