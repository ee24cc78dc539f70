/* Walks a JSON value, and tells which of its members are secrets by their key. */
import { fitsLabel, labelNamed } from './labels.ts'
import { JUDGED_LENGTH } from './spans.ts'

export interface Visitor {
  /** A string, or the name of a member. */
  text(text: string, isName: boolean): string
  number(value: number): unknown
  /** A string or number whose key marks it as a secret. */
  secret(value: string): unknown
}

function isSecretValue(key: string, value: string): boolean {
  const label = key && value ? labelNamed(key) : undefined
  return label ? fitsLabel(label, value.slice(0, JUDGED_LENGTH)) : false
}

/** A copy of `value` with what `visitor` gives in place of each name, string and number. */
export function mapJson(value: unknown, visitor: Visitor, key = ''): unknown {
  if (typeof value === 'string') return isSecretValue(key, value) ? visitor.secret(value) : visitor.text(value, false)
  if (typeof value === 'number')
    return isSecretValue(key, `${value}`) ? visitor.secret(`${value}`) : visitor.number(value)
  if (Array.isArray(value)) return value.map((item) => mapJson(item, visitor, key))
  if (value === null || typeof value !== 'object') return value
  // The members of an object do not inherit its key, so the schema of a parameter called `password` stays readable.
  // Only a member called `value` does, or is judged by the `name` beside it.
  const label = 'name' in value && typeof value.name === 'string' ? value.name : key
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [
      visitor.text(name, true),
      mapJson(member, visitor, name === 'value' ? label : name),
    ]),
  )
}
