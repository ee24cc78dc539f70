import * as v from 'valibot'

const Chosen = v.pipe(v.string(), v.parseJson(), v.object({ view: v.string() }))

/** Whether a tab of this session has ever been selected in this browser. dsh then opens that one by itself. */
export function hasChosenTab(sessionId: string): boolean {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith('dsh.conversation.') && key.endsWith(`.${sessionId}`))
    .some((key) => v.safeParse(Chosen, localStorage.getItem(key)).success)
}
