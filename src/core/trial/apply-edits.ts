import { isRecord, parseJson } from '../json.ts'
import type { Message } from '../log/index.ts'
import type { NeutralRequest, Tool } from '../request/neutral.ts'
import { editMessages, type PartChange } from './edit-messages.ts'
import { EditError, type RequestEdit, type SettingEdits, type Splice, splicedText } from './edit.ts'
import {
  type EditableChat,
  editableCompletion,
  type EditableCompletion,
  type EditableRequest,
  editableTexts,
  textsOfPart,
  withNeutral,
} from './editable.ts'

function newText(request: EditableRequest, splices: Splice[]): string {
  const { part, passage } = splices[0]
  const old = textsOfPart(request, part).find((each) => each.passage === passage)
  if (!old || splices.some(({ from, to }) => from > to || to > old.text.length)) {
    throw new EditError('An edit names text that this request does not have.')
  }
  const text = splicedText(old.text, splices)
  if (old.isJson && !isRecord(parseJson(text))) {
    const { name } = request.parts[part].passages[passage]
    throw new EditError(`The edited arguments of the call to ${name} are not a JSON object.`)
  }
  return text
}

function changeOfPart(request: EditableRequest, part: number, edits: RequestEdit[]): PartChange {
  if (part >= request.parts.length) throw new EditError('An edit names a part that this request does not have.')
  const splices = edits.filter((edit) => edit.kind === 'splice')
  if (splices.length < edits.length) return null
  const byPassage = Map.groupBy(splices, ({ passage }) => passage)
  return new Map([...byPassage].map(([passage, ofPassage]) => [passage, newText(request, ofPassage)]))
}

/** For a part that is one text. */
const changedText = (text: string, change: PartChange | undefined): string =>
  change === null ? '' : (change?.get(0) ?? text)

function editedTools(tools: Tool[], changes: Map<unknown, PartChange>): Tool[] {
  return tools.flatMap((tool) => {
    const change = changes.get(tool.name)
    if (change === undefined) return tool
    return change === null ? [] : { ...tool, description: change.get(0) }
  })
}

/** A deferred tool and the message that announces it are valid only together. */
function withMatchingAnnouncements({ tools, messages }: Pick<NeutralRequest, 'tools' | 'messages'>) {
  const declared = new Set<unknown>(tools.map(({ name }) => name))
  const announced = new Set<unknown>()
  const kept = messages.flatMap((message): Message | [] => {
    if (message.role !== 'developer') return message
    const content = message.content.filter(({ type, toolName }) => type !== 'tool-addition' || declared.has(toolName))
    for (const { toolName } of content) announced.add(toolName)
    if (content.length === message.content.length) return message
    return content.length > 0 ? { ...message, content } : []
  })
  return { tools: tools.filter(({ name, deferLoading }) => !deferLoading || announced.has(name)), messages: kept }
}

function editedChat(request: EditableChat, changes: Map<number, PartChange>, settings: SettingEdits): EditableChat {
  let { system } = request.neutral
  const [ofTools, ofMessages] = [new Map<unknown, PartChange>(), new Map<number, PartChange>()]
  let messageCount = 0
  request.parts.forEach(({ section, label }, part) => {
    const change = changes.get(part)
    if (section === 'messages') messageCount++
    if (change === undefined) return
    if (section === 'messages') ofMessages.set(messageCount - 1, change)
    else if (section === 'tools') ofTools.set(label.name, change)
    else system = changedText(system, change)
  })
  const { effort: reasoningEffort, ...sameNames } = settings
  const given = Object.entries({ ...sameNames, reasoningEffort }).filter(([, value]) => value !== undefined)
  const config = { ...request.neutral.config, ...Object.fromEntries(given) }
  const lists = {
    tools: editedTools(request.neutral.tools, ofTools),
    messages: editMessages(request.neutral.messages, ofMessages),
  }
  return withNeutral(request, { config, system, ...(changes.size > 0 ? withMatchingAnnouncements(lists) : lists) })
}

function editedCompletion({ body }: EditableCompletion, changes: Map<number, PartChange>, settings: SettingEdits) {
  if (settings.effort !== undefined) throw new EditError('A raw completion has no reasoning effort.')
  return editableCompletion({
    ...body,
    model: settings.model ?? body.model,
    prompt: changedText(body.prompt, changes.get(0)),
    suffix: changedText(body.suffix ?? '', changes.get(1)) || undefined,
    temperature: settings.temperature ?? body.temperature,
  })
}

/**
 * The request with `edits` made, and valid for its protocol: a tool call and its result are dropped together, a message
 * with nothing left is dropped, and the user still speaks before each reply and last. Throws an `EditError` for a place
 * that the request lacks, or for arguments that are no longer JSON.
 */
export function applyEdits(
  request: EditableRequest,
  edits: readonly RequestEdit[],
  settings: SettingEdits = {},
): EditableRequest {
  const byPart = Map.groupBy(edits, ({ part }) => part)
  const changes = new Map([...byPart].map(([part, ofPart]) => [part, changeOfPart(request, part, ofPart)]))
  return request.kind === 'chat' ? editedChat(request, changes, settings) : editedCompletion(request, changes, settings)
}

const asInJson = (text: string): string => JSON.stringify(text).slice(1, -1)

/** The edits that replace every `old`. In a tool call's arguments both texts are taken as JSON spells them. */
export function replacementEdits(request: EditableRequest, old: string, replacement: string): RequestEdit[] {
  if (old === '') throw new EditError('The text to replace is empty.')
  return editableTexts(request).flatMap(({ part, passage, text: whole, isJson }) => {
    const [sought, text] = [old, replacement].map(isJson ? asInJson : String)
    const edits: RequestEdit[] = []
    for (let from = whole.indexOf(sought); from >= 0; from = whole.indexOf(sought, from + sought.length)) {
      edits.push({ kind: 'splice', part, passage, from, to: from + sought.length, text })
    }
    return edits
  })
}
