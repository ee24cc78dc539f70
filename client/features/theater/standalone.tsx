// The entry point of an exported replay.
import { render } from '@solidjs/web'
import { flush } from 'solid-js'
import { applyPatch, type Patch } from '../../../src/core/timeline/patch.ts'
import { createTape } from '../../../src/core/timeline/tape.ts'
import { addStyles } from '../../ui/add-styles.ts'
import { Boundary } from '../../ui/boundary.tsx'
import { setLanguage } from '../../ui/translate.ts'
import { createDeck } from './deck.ts'
import { theaterCss } from './styles/index.ts'
import { Theater } from './theater.tsx'
import uiCss from '../../ui/ui.css'
import pageCss from './standalone.css'

const tape = createTape()
applyPatch(tape, JSON.parse(document.getElementById('tape')!.textContent) as Patch)
const decks = [createDeck(tape, { name: () => document.title })]
document.documentElement.lang = navigator.language.startsWith('zh') ? 'zh' : 'en'
flush(() => setLanguage(document.documentElement.lang))

render(() => {
  addStyles(pageCss + uiCss + theaterCss)
  return (
    <main class="pl pl-tab">
      <h1>{document.title}</h1>
      <Boundary>
        <Theater decks={decks} />
      </Boundary>
    </main>
  )
}, document.body)
