import type { JSX } from '@solidjs/web'
import { type Accessor, createEffect, createSignal, For, Show } from 'solid-js'
import { gemini as en } from '../../../locale/en.json'
import { gemini as zh } from '../../../locale/zh.json'
import { type ChatNotes, geminiNotesRoute } from '../../../src/features/gemini/routes.ts'
import { call } from '../../api/transport.ts'
import type { Session } from '../../harness/session.ts'
import { NoteLines, Notes } from '../../ui/notes.tsx'
import { translator } from '../../ui/translate.ts'

const t = translator(en, zh)

/** Polled, because a feed would hold one of the browser's six connections for as long as the chat is open. */
const RUNNING_POLL_MS = 1000
const IDLE_POLL_MS = 5000

function watchNotes(session: Session): Accessor<ChatNotes> {
  const [notes, setNotes] = createSignal<ChatNotes>({ latest: [], earlier: [] })
  createEffect(session.running, (isRunning) => {
    const delay = isRunning ? RUNNING_POLL_MS : IDLE_POLL_MS
    const left = new AbortController()
    let timer: ReturnType<typeof setTimeout> | undefined
    async function poll(): Promise<void> {
      // While dsh is out of reach the last notes stand, and dsh's own page says that it is.
      if (!document.hidden)
        await call(geminiNotesRoute, { sessionId: session.id }, left.signal).then(setNotes, () => {})
      if (!left.signal.aborted) timer = setTimeout(poll, delay)
    }
    void poll()
    return () => {
      left.abort()
      clearTimeout(timer)
    }
  })
  return notes
}

function EarlierTurns(props: { turns: ChatNotes['earlier'] }): JSX.Element {
  const [isOpen, setOpen] = createSignal(false)
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t('earlierNotes', { count: props.turns.length })}</summary>
      <For each={isOpen() ? props.turns : []} keyed={false}>
        {(entry) => (
          <>
            <h4>{t('turnHeading', { turn: entry().turn, opening: entry().opening })}</h4>
            <NoteLines notes={entry().notes} />
          </>
        )}
      </For>
    </details>
  )
}

/** Stands above the composer: the latest turn's notes, and those of earlier turns in a fold. */
export function GeminiNotes(props: { session: Session }): JSX.Element {
  const notes = watchNotes(props.session)
  return (
    <div class="pl-chat-notes">
      <Notes notes={notes().latest}>
        <Show when={notes().earlier.length > 0}>
          <EarlierTurns turns={notes().earlier} />
        </Show>
      </Notes>
    </div>
  )
}
