import type { ParseArgsOptionsConfig } from 'node:util'

export type Flags = Record<string, string | string[] | boolean | undefined>

export interface Command {
  /** One line for the list of commands. */
  summary: string
  /** The names of its arguments, all of them required. A last one that ends in `...` takes one or more. */
  operands: string[]
  options: ParseArgsOptionsConfig
  /** A row of `--help` for each option. */
  help: [flag: string, meaning: string][]
  /** A throw is printed as a message, with exit status 2. */
  run(operands: string[], flags: Flags): Promise<void>
}

/** A flag as a whole number from `least`, if it was given. */
export function wholeNumber(flags: Flags, name: string, least = 0): number | undefined {
  const value = flags[name]
  if (value === undefined) return undefined
  if (/^\d+$/.test(String(value)) && Number(value) >= least) return Number(value)
  throw new Error(`--${name} takes a whole number from ${least}, not "${value}".`)
}

export function choiceOption<Choice extends string>(
  flags: Flags,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const value = flags[name] as Choice | undefined
  if (value === undefined || choices.includes(value)) return value
  throw new Error(`--${name} takes ${choices.join(', ')}, not "${value}".`)
}
