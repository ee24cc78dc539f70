import { createResource, Show } from 'solid-js'
import { codeMirrorRoute } from '../../src/completion/playground/protocol.ts'
import { routeUrl } from '../harness/api.ts'
import type { SessionView } from '../harness/slots.tsx'

/** The exports of codemirror.ts, once fetched. */
export let codeMirror: object | undefined
/** A browser remembers a failed import by its URL. */
let attempts = 0

/** A view whose modules are evaluated when it is first shown, after CodeMirror has arrived. */
export function withCodeMirror(load: () => Promise<{ default: SessionView }>): SessionView {
  return (props) => {
    const [view] = createResource(async () => {
      codeMirror ??= (await import(routeUrl(codeMirrorRoute, { attempt: String(attempts++) }).href)) as object
      return load()
    })
    return (
      <Show when={view()} keyed>
        {({ default: View }) => <View session={props.session} />}
      </Show>
    )
  }
}
