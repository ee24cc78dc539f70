/*
 * Model-labelled forms of secrets, and of ordinary text that must stay, one a line. In a form, `«»` mark a secret, `⏎` is
 * a line break, `␛` is ESC, and `{hex 32}` is a value from `fakes`. `{a=hex 32}` names it, and `{a}` repeats it.
 */
import { readFileSync } from 'node:fs'
import { fakes, fence } from './fakes.ts'

function formsIn(name) {
  const lines = readFileSync(new URL(name, import.meta.url), 'utf8').split('\n')
  return lines.filter((line) => line && !line.startsWith('## '))
}

function fill(form, seed) {
  const [make, named] = [fakes(form + seed), {}]
  return form
    .replace(/\{(BEGIN|END) ([A-Z ]+)\}/g, (_, edge, kind) => fence(edge, kind))
    .replace(/(?<!\$)\{(?:(a)=)?(\w*)(?: (\d+))?\}/g, (all, name, maker, length) => {
      if (maker === '') return ''
      const value = named[maker] ?? make[maker]?.(Number(length))
      if (name) named[name] = value
      return value ?? all
    })
    .replaceAll('⏎', '\n')
    .replaceAll('␛', '\x1b')
}

const eachLine = (edit) => (text) => text.split('\n').map(edit).join('\n')

/** How a text reaches a log. */
const CARRIERS = {
  plain: (text) => text,
  json: (text) => JSON.stringify({ output: text }),
  diff: eachLine((line) => `+${line}`),
  grep: eachLine((line, at) => `conf/app.txt:${at + 7}:${line}`),
  colour: eachLine((line) => `\x1b[32m${line}\x1b[m`),
}

const unmarked = (text) => text.replace(/[«»]/g, '')

function casesOf(forms) {
  return forms.flatMap((form) =>
    Object.entries(CARRIERS).map(([carrier, carry]) => {
      const marked = carry(fill(form, carrier))
      const secrets = Array.from(marked.matchAll(/«([^»]*)»/g), (match) => {
        const from = unmarked(marked.slice(0, match.index)).length
        return { from, to: from + match[1].length }
      })
      return { form, carrier, text: unmarked(marked), secrets }
    }),
  )
}

function part(folder) {
  const [secrets, ordinary] = ['secrets', 'ordinary'].map((name) => casesOf(formsIn(`${folder}/${name}.txt`)))
  return { secrets, ordinary }
}

export const TUNING = part('tuning')
/** Written after the rules were tuned. To tune on these, move them to the other folder and write new ones. */
export const HELD_OUT = part('held-out')
/** Written by a second model that had read the rules but not the other forms. The rules were then tuned on these too. */
export const SECOND_SET = part('second-set')

/** The cases in which `find` leaves any character of a secret, and those whose ordinary text it changes. */
export function failures({ secrets, ordinary }, find) {
  const leaks = ({ text, secrets }) => {
    const masks = find(text)
    return !secrets.every(({ from, to }) => masks.some((mask) => mask.from <= from && mask.to >= to))
  }
  return { leaked: secrets.filter(leaks), changed: ordinary.filter(({ text }) => find(text).length > 0) }
}
