// The requests that `rerun` sends: the recorded one, and the one that its options make of it.
import { readFile } from 'node:fs/promises'
import * as v from 'valibot'
import type { WireRequest } from '../core/endpoint/fetch-answer.ts'
import { errorMessage } from '../core/error-message.ts'
import { isRecord, parseJson } from '../core/json.ts'
import { REDACTED_SECRET } from '../core/redact/index.ts'
import { estimateTokens } from '../core/request/estimate.ts'
import { numbered, tokensOf } from '../core/request/parts.ts'
import { applyEdits, replacementEdits } from '../core/trial/apply-edits.ts'
import { sendableRequest } from '../core/trial/check-file.ts'
import { dropPart, type RequestEdit, SettingEdits } from '../core/trial/edit.ts'
import { type EditableRequest, sharedPrefixTokens, wireRequest } from '../core/trial/editable.ts'
import type { Flags } from './command.ts'
import { warn } from './terminal.ts'

export interface CommandVariant {
  name: 'original' | 'edited'
  request: WireRequest
  /** An estimate of one call's input. */
  tokens: number
  /** An estimate of how much of that the original starts with too. Unknown for a body from a file. */
  sharedTokens?: number
}

const listOf = (flags: Flags, name: string): string[] => (flags[name] ?? []) as string[]

function replacements(request: EditableRequest, flags: Flags): RequestEdit[] {
  const [olds, news] = [listOf(flags, 'replace'), listOf(flags, 'with')]
  if (olds.length !== news.length)
    throw new Error("Each --replace needs one --with. To remove the text, use --with ''.")
  return olds.flatMap((old, at) => {
    const edits = replacementEdits(request, old, news[at])
    if (edits.length === 0) throw new Error(`--replace matches nothing: the request has no ${JSON.stringify(old)}.`)
    return edits
  })
}

/** What `--drop` calls each part. Messages have the numbers that the preview and `request --diff` show. */
function partNames({ parts }: EditableRequest): string[] {
  const numbers = numbered(parts)
  return parts.map(({ section, label }, at) => {
    if (section === 'messages') return `message:${numbers[at]}`
    return section === 'tools' ? `tool:${label.name}` : label.role
  })
}

function drops(request: EditableRequest, flags: Flags): RequestEdit[] {
  const names = partNames(request)
  return listOf(flags, 'drop').map((name) => {
    const part = names.indexOf(/^\d+$/.test(name) ? `message:${name}` : name)
    if (part >= 0) return dropPart(part)
    const [messages, others] = [true, false].map((is) => names.filter((each) => each.startsWith('message:') === is))
    const known = [...others, ...(messages.length > 1 ? [`message:1 to ${messages.at(-1)}`] : messages)]
    throw new Error(`--drop matches nothing: the request has no "${name}". It has ${known.join(', ')}.`)
  })
}

function settingEdits(flags: Flags): SettingEdits {
  const entries = listOf(flags, 'set').map((pair) => {
    const [, name, value] = /^(model|effort|temperature)=(.+)$/.exec(pair) ?? []
    if (!name) throw new Error(`--set takes model=NAME, effort=LEVEL or temperature=NUMBER, not "${pair}".`)
    return [name, name === 'temperature' ? Number(value) : value]
  })
  const { success, output } = v.safeParse(SettingEdits, Object.fromEntries(entries))
  if (!success) throw new Error('--set takes a temperature from 0 to 2, and names of at most 200 characters.')
  return output
}

/** Takes a body, or the preview's download, which holds one. */
async function readBody(path: string, layout: WireRequest['layout']): Promise<CommandVariant> {
  try {
    const text = new TextDecoder().decode(await readFile(path))
    const json = parseJson(text)
    if (!isRecord(json)) throw new Error('It is not a JSON object. `promptlab request` prints a body to start from.')
    const request = sendableRequest({ layout, body: isRecord(json.body) ? json.body : json })
    if (text.includes(REDACTED_SECRET)) warn(`${path} has masked secrets, so it differs from the original there too.`)
    return { name: 'edited', request, tokens: estimateTokens(JSON.stringify(request.body)) }
  } catch (error) {
    throw new Error(`${path}: ${errorMessage(error)}`, { cause: error })
  }
}

/** The original first. Throws for an edit that matches nothing or changes nothing. */
export async function chooseVariants(recorded: EditableRequest, flags: Flags): Promise<CommandVariant[]> {
  const request = applyEdits(recorded, [], { model: flags.model?.toString() })
  const original: CommandVariant = { name: 'original', request: wireRequest(request), tokens: tokensOf(request.parts) }
  const edits = [...replacements(request, flags), ...drops(request, flags)]
  const isEdited = edits.length > 0 || flags.set !== undefined
  if (typeof flags.request === 'string') {
    if (isEdited)
      throw new Error('--request is the whole edited body, so it cannot go with --replace, --drop or --set.')
    return [original, await readBody(flags.request, original.request.layout)]
  }
  if (!isEdited) return [original]
  const edited = applyEdits(request, edits, settingEdits(flags))
  const wire = wireRequest(edited)
  if (JSON.stringify(wire) === JSON.stringify(original.request)) throw new Error('The edit changes nothing.')
  const sharedTokens = sharedPrefixTokens(request, edited)
  return [original, { name: 'edited', request: wire, tokens: tokensOf(edited.parts), sharedTokens }]
}
