// From 0.1.7 on, dsh can announce a tool that appears in mid-session in a `developer` message, so that the start of the
// request stays the same and stays cached. This works out which tools and announcements a request then held.
import type { Attempt, Message, RequestHeader, SessionLog } from '../../log/index.ts'
import { type NeutralRequest, type Tool, toolsOf } from '../neutral.ts'

/** The tools declared since dsh last sent a fresh, whole list of them. */
interface Series {
  declared: Map<string, Tool>
  /** The tools that are on offer without an announcement. */
  immediate: Set<string>
  /** The tools of the list, with every later announcement applied. */
  available: Set<string>
  announcements: Set<Message>
}

const namesOf = (tools: Tool[]): Set<string> => new Set(tools.map(({ name }) => name))

function startSeries(tools: Tool[]): Series {
  return {
    declared: new Map(tools.map((tool) => [tool.name, tool])),
    immediate: namesOf(tools.filter(({ deferLoading }) => !deferLoading)),
    available: namesOf(tools),
    announcements: new Set(),
  }
}

function announce(series: Series, message: Message, tools: Tool[]): void {
  series.announcements.add(message)
  for (const { type, toolName } of message.content) {
    if (type === 'tool-removal') series.available.delete(String(toolName))
    const added = type === 'tool-addition' && tools.find(({ name }) => name === toolName)
    if (!added) continue
    series.available.add(added.name)
    if (!series.declared.has(added.name)) series.declared.set(added.name, added)
  }
}

function seriesBefore(log: SessionLog, { seq }: Attempt): Series {
  let series: Series | undefined
  let tools: Tool[] = []
  const isRedefined = (tool: Tool) => JSON.stringify(series?.declared.get(tool.name) ?? tool) !== JSON.stringify(tool)
  for (const entry of log.entries) {
    if (entry.seq >= seq) break
    if (entry.kind === 'marker' && entry.type === 'request/header') {
      const { header, reason, startsSeries } = entry.data
      tools = toolsOf(header as RequestHeader)
      if (!series || reason === 'series' || startsSeries || tools.some(isRedefined)) series = startSeries(tools)
    } else if (series && entry.kind === 'message' && entry.message.role === 'developer') {
      announce(series, entry.message, tools)
    }
  }
  return series ?? startSeries([])
}

const isDeveloper = ({ role }: Message): boolean => role === 'developer'

export const hasToolUpdates = ({ messages, tools }: NeutralRequest): boolean =>
  messages.some(isDeveloper) || tools.some(({ deferLoading }) => deferLoading)

/**
 * Whether the model accepts system updates and new tools in mid-history. The log states only the first, but in dsh's
 * catalog the same models accept both.
 */
export const readsUpdatesInHistory = ({ context }: Attempt): boolean => context?.systemPromptUpdate === 'in-history'

/** The request with the tools and announcements that its model gets. */
export function withToolUpdates(request: NeutralRequest, log: SessionLog, attempt: Attempt): NeutralRequest {
  if (!hasToolUpdates(request)) return request
  const unannounced = { ...request, messages: request.messages.filter((message) => !isDeveloper(message)) }
  if (!readsUpdatesInHistory(attempt)) {
    return { ...unannounced, tools: request.tools.map((tool) => ({ ...tool, deferLoading: false })) }
  }
  const { declared, immediate, available, announcements } = seriesBefore(log, attempt)
  const active = namesOf(request.tools)
  const isWhole =
    active.symmetricDifference(available).size === 0 &&
    request.messages.filter((message) => announcements.has(message)).length === announcements.size
  if (!isWhole) return unannounced

  const tools = [...declared.values()]
    .filter(({ name }) => active.has(name))
    .map((tool) => (immediate.has(tool.name) ? tool : { ...tool, deferLoading: true }))
  const waiting = namesOf(tools.filter(({ deferLoading }) => deferLoading))
  const messages = request.messages.flatMap((message) => {
    if (!isDeveloper(message)) return message
    if (!announcements.has(message)) return []
    const content = message.content.filter(({ type, toolName }) =>
      type === 'tool-addition' ? waiting.delete(String(toolName)) : type !== 'tool-removal',
    )
    if (content.length === 0) return []
    return content.length === message.content.length ? message : { ...message, content }
  })
  return { ...request, tools, messages }
}
