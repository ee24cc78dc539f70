// Mirrors the DOM and the owner props of client/ui-conversation/src/client/skeleton/.
import { useCallback, useContext, useMemo, useState } from 'react'
import { call } from './sessions.ts'
import { ChainOutlet, ListOutlet, StandardProps, labelOf, useEntries } from './slots.tsx'
import { selectorHook, useStore } from './store.ts'

const VIEW_OWNER = { inspectCall: undefined, viewRequest: null, openView() {}, completeViewRequest() {} }

/** InputBar.tsx and input/editor/DraftEditor.tsx. The slots in the card get no owner props. */
function InputBar({ input }) {
  const { draft, phase } = useStore(input.state)
  const bind = useCallback((element) => void input.editor.setRootElement(element), [input])
  return (
    <div className="card" data-composer-card>
      <div className="anchor">
        <ListOutlet name="conversation.input.overlay" />
      </div>
      <div className="scroll" data-input-scroll>
        <div className="grow">
          <div ref={bind} className="input" contentEditable role="textbox" aria-label="Message" data-phase={phase} />
          {draft === '' && (
            <div className="placeholder" aria-hidden data-composer-placeholder>
              Message the agent
            </div>
          )}
        </div>
      </div>
      <div className="row">
        <ListOutlet name="conversation.input.left" />
        <span className="spacer" />
        <ListOutlet name="conversation.input.right" />
        <ListOutlet name="conversation.input.model" owner={{ locked: false }} />
        <button onClick={input.submit}>Send message</button>
      </div>
    </div>
  )
}

function ModePicker({ sessionId, presets }) {
  const current = useContext(StandardProps).useSessions(({ byId }) => byId[sessionId].projectionValues.agentPreset)
  const pick = (event) => call('agentPreset.select', { sessionId, agentPreset: event.target.value })
  return (
    <select aria-label="Mode" value={current} onChange={pick}>
      {presets.map(({ id, name = id }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  )
}

function publishSeatHeight(seat) {
  const observer = new ResizeObserver(() => {
    seat.parentElement?.style.setProperty('--dsh-composer-height', `${seat.offsetHeight}px`)
  })
  observer.observe(seat)
  return () => observer.disconnect()
}

/** ConversationContent.tsx. */
function ComposerSeat({ binding: { sessionId, session: face }, input, presets }) {
  const session = useStore(face)
  const zone = { session, input: useStore(input.state) }
  return (
    <div ref={publishSeatHeight} className="seat" data-composer-seat="">
      <ChainOutlet name="conversation.composer" owner={{ sessionId, session, pendingInteraction: undefined }}>
        <div className="stack">
          {session.blank && <ModePicker sessionId={sessionId} presets={presets} />}
          <ListOutlet name="conversation.input.dock" owner={zone} />
          <InputBar input={input} />
          <ListOutlet name="conversation.composer.dock" />
        </div>
      </ChainOutlet>
    </div>
  )
}

/** ConversationSession.tsx. With one view there is no tab strip. */
function Header({ tabs, activeId, select }) {
  return (
    <header>
      <div className="row">
        <ListOutlet name="conversation.session.header.actions" />
        <span className="spacer" />
        <ListOutlet name="conversation.session.header.utilities" />
      </div>
      {tabs.length > 1 && (
        <div role="tablist" data-conversation-tabs="">
          {tabs.map((tab) => (
            <button key={tab.id} role="tab" aria-selected={tab.id === activeId} onClick={() => select(tab.id)}>
              {labelOf(tab)}
            </button>
          ))}
        </div>
      )}
    </header>
  )
}

export function Conversation({ binding, input, presets }) {
  const { sessionId, session } = binding
  const rootProps = useContext(StandardProps)
  const standardProps = useMemo(
    () => ({
      ...rootProps,
      sessionId,
      useSession: selectorHook(session),
      useProjection: (key, select = (value) => value) => select(useStore(session.projections.faceOf(key))),
      useInput: selectorHook(input.state),
      inputActions: input.actions,
    }),
    [rootProps, binding, input],
  )
  const { blank } = useStore(session)
  const [selectedId, select] = useState('chat')
  const tabs = [{ id: 'chat', label: 'Chat' }, ...useEntries('conversation.view')]
  const activeId = tabs.some(({ id }) => id === selectedId) ? selectedId : 'chat'
  return (
    <StandardProps value={standardProps}>
      <main data-phase={blank ? 'hero' : 'active'}>
        {!blank && <Header tabs={tabs} activeId={activeId} select={select} />}
        <div className="scroll-body" data-conversation-scroll="">
          {!blank && (
            <div className="view-area">
              <ListOutlet name="conversation.view" owner={VIEW_OWNER} only={activeId} />
            </div>
          )}
          <ComposerSeat binding={binding} input={input} presets={presets} />
        </div>
      </main>
    </StandardProps>
  )
}
