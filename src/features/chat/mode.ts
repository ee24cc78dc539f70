import type { Config } from '../../config.ts'
import { errorMessage } from '../../core/error-message.ts'
import { CHAT_MODE } from '../../core/ids.ts'
import { NATIVE_TOOLS_ROW, removeTools, replaceSystemPrompt } from '../../harness/bare-request.ts'
import type { Context } from '../../harness/context.ts'
import { type Mode, modeOfAgent, modeRuntime, offMessage, type PresetRow } from '../../harness/modes.ts'
import { reportFailure } from '../../harness/scope.ts'
import { SKILL_FOLDERS_ROW, skillsAt } from '../../harness/skills.ts'
import { callOnlyForHumans, editPromptedSteps, refuseCalls } from '../../harness/steps.ts'
import { withSkills } from './skills.ts'

/**
 * Gives Chat Mode compaction, which dsh's web profile leaves to each preset. `isolate` keeps the service inside the
 * preset, as dsh requires.
 */
const COMPACTION_ROW: PresetRow = {
  id: 'compaction',
  name: 'cordis:group',
  group: true,
  isolate: { compaction: true },
  config: [
    { id: 'compaction-basic', name: '@deepseek-ai/dsh-compaction-basic' },
    { id: 'command-compact', name: '@deepseek-ai/dsh-command-compact' },
  ],
}

function mountRow(ctx: Context): void {
  const config = () => modeRuntime<Config['chat']>(ctx, chatMode)

  refuseCalls(ctx, (agent) => (!config() && modeOfAgent(ctx, agent) === chatMode.id ? offMessage(chatMode) : undefined))
  replaceSystemPrompt(ctx, () => config()?.persona ?? '')
  removeTools(ctx)
  callOnlyForHumans(ctx)
  editPromptedSteps(ctx, async (entering, step) => {
    const skills = skillsAt(ctx, step)
    if (!skills) return entering
    return withSkills(entering, step.agent.session.deriveMessages(), skills, (what, error) => {
      if (!step.signal.aborted) reportFailure(what, errorMessage(error))
    })
  })
}

export const chatMode: Mode = {
  id: CHAT_MODE,
  name: 'Chat Mode · 聊天模式',
  description: 'A plain chat with no tools. Type / for a skill. 纯聊天，不使用工具。输入 / 可调用技能。',
  order: 52,
  replaces: 'dsh-chatmode',
  rows: [NATIVE_TOOLS_ROW, SKILL_FOLDERS_ROW, COMPACTION_ROW],
  mountRow,
}
