import { createSignal } from 'solid-js'

const [language, setLanguage] = createSignal('en')
export { language, setLanguage }

export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

/** Looks a string up in the current language and fills its `{name}` places. A key missing in Chinese is a type error. */
export function translator<Key extends string>(
  en: Record<Key, string>,
  zh: Record<NoInfer<Key>, string>,
): Translate<Key> {
  return (key, values) => {
    const template = (language().startsWith('zh') ? zh : en)[key]
    return values ? template.replace(/\{(\w+)\}/g, (place, name: string) => String(values[name] ?? place)) : template
  }
}
