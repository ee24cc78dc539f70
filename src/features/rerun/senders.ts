// Where a variant goes, and how: a conversation through dsh's own providers, a raw completion through our client.
import { DEFAULT_ENDPOINT } from '../../config.ts'
import type { ModelAnswer } from '../../core/endpoint/answer.ts'
import { CompletionError } from '../../core/endpoint/failure.ts'
import { type CallOptions, fetchAnswer } from '../../core/endpoint/fetch-answer.ts'
import { applyEdits } from '../../core/trial/apply-edits.ts'
import type { SettingEdits } from '../../core/trial/edit.ts'
import { type EditableChat, type EditableRequest, wireRequest, withNeutral } from '../../core/trial/editable.ts'
import { openEndpoints } from '../../harness/endpoints.ts'
import { openHosts } from '../../harness/hosts.ts'
import type { Scope } from '../../harness/scope.ts'
import { chatProviders, effortsOf, type ProviderModels, sendThroughDsh } from '../../harness/side-calls.ts'
import type { Variant } from './routes.ts'
import type { OpenedAttempt } from './subject.ts'

/** A variant that is ready to be sent. */
export interface Sendable {
  request: EditableRequest
  host: string
  efforts: string[]
  /** Fails, and sends nothing, once its provider has been pointed at another host. */
  send(options: CallOptions): Promise<ModelAnswer>
}

const endpointsOf = ({ ctx, config }: Scope) => openEndpoints(ctx, config('completion'))

export function recordedSettings({ rebuilt, request }: OpenedAttempt): SettingEdits {
  if (request.kind === 'completion') {
    const { model, temperature } = request.body
    return { provider: rebuilt.completion?.endpoint ?? DEFAULT_ENDPOINT, model, temperature }
  }
  const { provider, model, reasoningEffort: effort, temperature } = request.neutral.config
  return { provider, model, effort, temperature }
}

export async function providersFor(scope: Scope, { kind }: EditableRequest): Promise<ProviderModels[]> {
  if (kind === 'chat') return chatProviders(scope.ctx)
  return endpointsOf(scope).list.map(({ name, model }) => ({ id: name, models: [model] }))
}

/** A raw completion's host is given without its scheme, as a Playground run records it. */
export async function hostThatServed(scope: Scope, { rebuilt }: OpenedAttempt): Promise<string | undefined> {
  const { completion, log, attempt } = rebuilt
  if (completion?.host) return completion.host
  const host = (await openHosts(scope).servedBy(log))(attempt)
  return completion && host ? URL.parse(host)?.host : host
}

function confirmHost(expected: string, current: string): void {
  if (current === expected) return
  const message = `The provider now goes to ${current}, and no longer to ${expected}, so nothing more was sent.`
  throw new CompletionError({ code: 'HOST_CHANGED', message })
}

/** The recorded effort and token limit belong to the recorded model, and another may refuse them. */
function fittedToModel(edited: EditableChat, recorded: SettingEdits, chosen: SettingEdits, efforts: string[]) {
  const { maxTokens, reasoningEffort, ...config } = edited.neutral.config
  const isSameProvider = config.provider === recorded.provider
  if (isSameProvider && config.model === recorded.model) return edited
  const keepsEffort = chosen.effort !== undefined || efforts.includes(reasoningEffort ?? '')
  const fitted = { ...config, ...(keepsEffort && { reasoningEffort }), ...(isSameProvider && { maxTokens }) }
  return withNeutral(edited, { ...edited.neutral, config: fitted })
}

async function sendableChat(scope: Scope, edited: EditableChat, recorded: SettingEdits, chosen: SettingEdits) {
  const { provider, model } = edited.neutral.config
  if (!provider || !model) throw new Error('The log does not say which model this went to. Choose one in a variant.')
  const efforts = await effortsOf(scope.ctx, provider, model)
  const request = fittedToModel(edited, recorded, chosen, efforts)
  const hosts = openHosts(scope)
  // No record holds this stand-in, so a host that dsh cannot name always has to be accepted.
  const currentHost = () => hosts.current(provider) ?? `provider:${provider}`
  const host = currentHost()
  async function send(options: CallOptions): Promise<ModelAnswer> {
    confirmHost(host, currentHost())
    return sendThroughDsh(scope.ctx, request.neutral, options)
  }
  return { request, host, efforts, send }
}

/** Throws, with a message that is fit to show, if the edits cannot be made or there is nowhere to send the result. */
export async function sendableVariant(
  scope: Scope,
  opened: OpenedAttempt,
  { edits, settings }: Omit<Variant, 'name'>,
): Promise<Sendable> {
  const request = applyEdits(opened.request, edits, settings)
  const recorded = recordedSettings(opened)
  if (request.kind === 'chat') return sendableChat(scope, request, recorded, settings)
  // A change to the endpoints mounts the feature anew, which stops its reruns, so this target cannot go stale.
  const target = await endpointsOf(scope).target(settings.provider ?? recorded.provider!)
  const send = (options: CallOptions) => fetchAnswer(target, wireRequest(request), options)
  return { request, host: new URL(target.baseUrl).host, efforts: [], send }
}
