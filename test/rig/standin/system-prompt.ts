// Mirrors core/system-prompt/src/index.ts.
import { late } from './generation.ts'
import { Service, scopeTarget } from './installed.ts'
import { ScopedList } from './scoped.ts'

export class SystemPrompt extends Service {
  sections = new ScopedList()
  variables = new ScopedList()
  suppressors = new ScopedList()

  constructor(ctx) {
    super(ctx, 'systemPrompt')
    this.section({ name: 'harness:identity', order: -1000, text: 'You are an agent inside a stand-in for dsh.' })
    // Guide v0.2.1-alpha.1/working-directory removes this variable.
    if (!late) this.variable('cwd', ({ agent }) => agent.session.header.cwd)
  }

  section(section) {
    if (!Number.isFinite(section.order)) throw new TypeError(`section "${section.name}" needs a finite order`)
    return this.sections.add(this.ctx, section)
  }

  variable(name, read) {
    if (!/^[a-z][a-z0-9_]*$/.test(name)) throw new Error(`invalid prompt variable name "${name}"`)
    return this.variables.add(this.ctx, [name, read])
  }

  suppressRuntimeContext() {
    return this.suppressors.add(this.ctx, true)
  }

  /** The rendered sections, and the runtime snapshot unless it is suppressed. On Late no listener sees the tools. */
  async assemble(context, offeredTools) {
    const { agent } = context
    const variables = new Map(this.variables.visibleTo(agent))
    const nearest = [...new Map(this.sections.visibleTo(agent).map((section) => [section.name, section])).values()]
    const complete = nearest.filter((section) => section.complete)
    if (complete.length > 1) throw new Error('more than one complete prompt section')

    function render({ name, order, text, interpolate = true }) {
      const template = typeof text === 'function' ? text(context) : text
      const value = (_, variable) => {
        const found = variables.get(variable)?.(context)
        if (found === undefined) throw new Error(`unknown prompt variable "{{${variable}}}" in section "${name}"`)
        return found
      }
      return { name, order, text: interpolate ? template.replaceAll(/\{\{(.*?)\}\}/gs, value) : template }
    }

    const proposal = { sections: nearest, ...(!late && { tools: offeredTools }) }
    const carrier = scopeTarget({}, agent)
    const { tools } = await this.ctx.waterfall(
      carrier,
      'system-prompt/assemble',
      proposal,
      context,
      async () => proposal,
    )
    return {
      tools,
      complete: complete.length > 0,
      sections: (complete.length > 0 ? complete : nearest).map(render).sort((a, b) => a.order - b.order),
      runtimeContext: this.suppressors.visibleTo(agent).length > 0 ? undefined : 'Current runtime context.',
    }
  }
}
