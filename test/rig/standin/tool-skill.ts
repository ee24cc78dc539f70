// Mirrors skill/tool-skill/src/index.ts.
import { late } from './generation.ts'
import { importInstalled } from './installed.ts'
import { createMessage, textBlocks } from './values.ts'

const { renderSkillContent } = await importInstalled('@deepseek-ai/dsh-skill')
const TOOL = { name: 'skill', description: 'Load a skill.', parameters: { type: 'object' } }

export const inject = ['agents', 'tools', 'skills']

async function invocations(skills, messages, lookup) {
  const words = messages
    .filter(({ source }) => source.kind === 'user')
    .flatMap(({ content }) => content.flatMap(({ text = '' }) => text.split(/\s+/)))
  const names = new Set(words.filter((word) => /^\/[a-z0-9]+(-[a-z0-9]+)*$/.test(word)).map((word) => word.slice(1)))
  const found = await Promise.all([...names].map((name) => skills.get(name, lookup)))
  return found
    .filter((skill) => skill?.invocation.userInvocable)
    .map((skill) => {
      const source = { kind: 'skill-invocation', name: skill.name, form: 'instructions' }
      return createMessage('user', textBlocks(renderSkillContent(skill)), source)
    })
}

/** Mid keeps quiet while the tool is hidden. The newest Late sends its catalog all the same. */
async function catalog(ctx, agent, lookup) {
  if (!late && !ctx.tools.offeredTo(agent).includes(TOOL)) return []
  if (agent.session.deriveMessages().some(({ source }) => source.kind === 'skill-catalog')) return []
  const entries = (await ctx.skills.list(lookup)).map(({ name, description }) => ({ name, description }))
  const text = `Call the skill tool to load one of: ${entries.map(({ name }) => name).join(', ')}`
  const source = { kind: 'skill-catalog', form: 'catalog', entries }
  return entries.length > 0 ? [createMessage('user', textBlocks(text), source)] : []
}

export function apply(ctx) {
  ctx.tools.register(TOOL)
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const decision = await next()
    if (decision.kind === 'reject') return decision
    const lookup = { cwd: agent.session.header.cwd, signal, scope: agent }
    const added = [...(await catalog(ctx, agent, lookup)), ...(await invocations(ctx.skills, messages, lookup))]
    return { ...decision, messages: [...decision.messages, ...added] }
  })
}
