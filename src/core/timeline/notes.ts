// Which of a log's other events (commands, approvals, compactions, the ends of turns) appear on the tape as notes.
import { isRecord } from '../json.ts'
import { optionalText } from '../log/events.ts'
import type { Marker } from '../log/index.ts'

export const NOTE_NAMES = [
  ...([
    'failed',
    'aborted',
    'error',
    'max-tokens',
    'blocked',
    'interrupted',
    'turnEnded',
    'compaction',
    'fork',
  ] as const),
  ...(['command', 'planOn', 'planOff', 'approvalAsked', 'approvalDecided', 'pruned', 'imagesDropped', 'goal'] as const),
  ...(['schedule', 'hook', 'codeCall', 'workflowStarted', 'workflowEnded', 'other'] as const),
]
type NoteName = (typeof NOTE_NAMES)[number]

export const isNoteName = (name: string): name is NoteName => NOTE_NAMES.includes(name as NoteName)

/** Events that the stage shows, by the name of their note. Each name has its words in `locale/`. */
const SHOWN = new Map<string, NoteName>([
  ['command/run', 'command'],
  ['approval/asked', 'approvalAsked'],
  ['approval/decided', 'approvalDecided'],
  ['compaction/prune', 'pruned'],
  ['image/offload', 'imagesDropped'],
  ['goal/change', 'goal'],
  ['schedule/change', 'schedule'],
  ['hook/result', 'hook'],
  ['tool/ptc-dispatch', 'codeCall'],
  ['tool/code-dispatch', 'codeCall'],
  ['tool-workflow/run-start', 'workflowStarted'],
  ['tool-workflow/run-end', 'workflowEnded'],
])

/**
 * Event families that get no note, unless listed above: they are dsh's bookkeeping, or repeat a tool's call and result.
 */
const QUIET_FAMILIES = new Set(
  `agent agent-preset approval command compaction deliverables feedback hook job llm model permission request sandbox
  session session-log-deepseek step subagent team todo tool tool-workflow turn web working-directory workspace`.split(
    /\s+/,
  ),
)

/** Blocks as plain text. An image or a file stands as its attachment id, which tells one from another. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return ''
  const texts = content.filter(isRecord).map((block) => {
    if (typeof block.text === 'string') return block.text
    const id = isRecord(block.attachment) ? optionalText(block.attachment.attachmentId) : undefined
    return `[${[optionalText(block.type), id].join(' ').trim()}]`
  })
  return texts.length === 1 ? texts[0] : texts.join('\n')
}

/** `name` is how a turn ended, or a `NoteName`. An event of another plugin, or of a newer dsh, is `other`. */
export function noteOf({ type, data }: Marker): { name: string; text: string } | undefined {
  if (type === 'turn/end') {
    const { kind, error } = data.reason as { kind: string; error?: { message?: unknown } }
    if (kind === 'completed' || kind === 'forked') return undefined
    return isNoteName(kind)
      ? { name: kind, text: optionalText(error?.message) ?? '' }
      : { name: 'turnEnded', text: kind }
  }
  if (type === 'compaction/summary') return { name: 'compaction', text: contentText(data.summary) }
  if (type === 'plan/mode') return { name: data.active ? 'planOn' : 'planOff', text: '' }
  const name = SHOWN.get(type)
  if (!name) return QUIET_FAMILIES.has(type.split('/')[0]) ? undefined : { name: 'other', text: type }
  const subject = optionalText(data.name ?? data.toolName ?? data.outcome) ?? ''
  return { name, text: name === 'command' ? `/${subject}` : subject }
}
