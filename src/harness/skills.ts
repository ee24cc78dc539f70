import type { Context } from './context.ts'
import type { PresetRow } from './modes.ts'
import { ownSource, type Step } from './steps.ts'

export interface SkillSummary {
  name: string
  description: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
}

export interface Skill extends SkillSummary {
  content: string
}

/** The skills that one step can see. */
export interface Skills {
  /** `complete` is false when a provider of skills failed. */
  snapshot(): Promise<{ skills: SkillSummary[]; complete: boolean }>
  get(name: string): Promise<Skill | undefined>
  /** The `source` to give our list of skills, which depends on the format of the session's log. */
  catalogSource: { kind: string }
}

interface SkillService {
  snapshot(lookup: object): ReturnType<Skills['snapshot']>
  get(name: string, lookup: object): ReturnType<Skills['get']>
}

interface WorkingDirectory {
  ensure(agent: Step['agent'], signal: AbortSignal): Promise<string>
}

/**
 * An expression for dsh's loader: true if the profile has no skills service. dsh 0.2.1 mounts a preset while services
 * are still starting, so an enabled row that will provide the service counts as having it.
 */
const LACKS_SKILLS = `!ctx.get('skills') && ![...(ctx.get('loader')?.entries() ?? [])].some(
  (row) => row.options.name === '@deepseek-ai/dsh-skill' && !row.disabled)`

/**
 * Gives a preset the user's skill folders. The row is disabled without the skills service, since a row that waits for a
 * service makes its preset unusable.
 */
export const SKILL_FOLDERS_ROW: PresetRow = {
  id: 'skill-filesystem',
  name: '@deepseek-ai/dsh-skill-filesystem',
  // The loader's form of YAML's `!!js`.
  disabled: { __jsExpr: LACKS_SKILLS },
}

/** Undefined in a profile without the skills service. */
export function skillsAt(ctx: Context, step: Step): Skills | undefined {
  const { agent, signal } = step
  const service = ctx.get<SkillService>('skills')
  if (!service) return undefined
  async function lookup(): Promise<object> {
    const cwd = await ctx.get<WorkingDirectory>('workingDirectory')?.ensure(agent, signal)
    return { cwd: cwd ?? agent.session.header.cwd, signal, scope: agent }
  }
  return {
    catalogSource: ownSource(step),
    snapshot: async () => service.snapshot(await lookup()),
    get: async (name) => service.get(name, await lookup()),
  }
}
