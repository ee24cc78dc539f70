import { type Context, requireService } from './context.ts'

interface Prompt {
  sessionId: string
  mode: 'queue'
  content: { type: 'text'; text: string }[]
}

interface SessionController {
  prompt(request: Prompt & { requestId: string }, signal: AbortSignal): Promise<unknown>
  resolveAgent(sessionId: string): Promise<{ agent: { followup(message: object): void } } | { error: Error }>
}

interface ApiProxy {
  sessions: {
    prompt(request: {
      rpcId: string
      payload: Prompt
    }): Promise<{ result: { ok: boolean; error?: { message: string } } }>
  }
}

/** dsh rewrites or rejects a `dsh-session:` reference in a text part, but not one that is cut across two parts. */
const literalParts = (text: string): Prompt['content'] =>
  text.split(/(?<=dsh-session)(?=:)/).map((part) => ({ type: 'text', text: part }))

/**
 * From dsh 0.1.5 on, `prompt` refuses blank text, which a base model can continue. So blank text goes straight to the
 * agent.
 */
async function queueBlank(controller: SessionController, { sessionId, content }: Prompt, rpcId: string): Promise<void> {
  const resolved = await controller.resolveAgent(sessionId)
  if ('error' in resolved) throw resolved.error
  resolved.agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user', rpcId } })
}

/**
 * Queues a turn whose text parts, joined, are exactly `text`, and resumes the session if need be. The adapter finds
 * `requestId` as the message's `source.rpcId`. Resolves on acceptance; throws dsh's reason for a refusal.
 */
export async function promptSession(ctx: Context, sessionId: string, text: string, requestId: string): Promise<void> {
  const prompt: Prompt = { sessionId, mode: 'queue', content: literalParts(text) }
  const controller = ctx.get<SessionController>('sessionController')
  if (controller && text.trim() === '') return queueBlank(controller, prompt, requestId)
  if (controller) return void (await controller.prompt({ ...prompt, requestId }, new AbortController().signal))
  const { result } = await requireService<ApiProxy>(ctx, 'apiProxy').sessions.prompt({
    rpcId: requestId,
    payload: prompt,
  })
  if (!result.ok) throw new Error(result.error?.message)
}
