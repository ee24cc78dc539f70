import type { Component } from 'solid-js'
import { register, useSolidRoot } from './slots.tsx'

interface AnswerProps {
  sessionId: string
  messageId: string
}

/** Shows `View` among the icons under each turn's last answer in dsh's Chat. */
export function addAnswerAction(id: string, View: Component<AnswerProps>): void {
  register('conversation.chat.assistant-actions', { id, order: 50 }, ({ sessionId, messageId }: AnswerProps) =>
    useSolidRoot(() => <View sessionId={sessionId} messageId={messageId} />, [sessionId, messageId]),
  )
}
