// Where a line starts and ends, seen through what grep, diffs, logs and JSON strings put around it.
import { anyOf, matchesAt } from './spans.ts'

/** The time in a log, and the host and program that syslog names after it. */
export const LOG_TIME =
  /(?:[A-Z][a-z]{2} [ \d]\d |\d{4}-\d\d-\d\d[T ])\d\d:\d\d:[\d.,:+Z]{2,24} (?:[\w.-]{1,40} [\w.-]{1,40}\[\d{1,7}\]: )?/

/** What tools put before each line of a file that they show. */
export const LINE_PREFIX = `${anyOf(
  /(?:[\w./-]{1,80}[:-])?\d{1,6}[:-]/, // grep -n
  /[\w./-]{0,80}\.\w{1,10}[:-]/, // grep over several files
  / {0,8}\d{1,6}(?:[\t\v→]| ?[|│])/, // cat -n, and file viewers
  /[\w.-]{1,40} {1,16}\|/, // docker compose logs
)}?[-+<>#]?`

export const LINE_BREAK = /[ \t]{0,8}(?:\r{1,2}\n?|\n)/.source

const STARTS_LINE = new RegExp(
  String.raw`(?<=(?:^|[\r\n]|": ?\\{0,7}")${LINE_PREFIX}${anyOf(LOG_TIME)}?[ \t\v-]{0,32}(?:export |ENV |(?:[a-z]{1,16}\.){2,4})?)`,
  'y',
)
const ENDS_LINE = /[ \t]{0,8}(?:[\r\n#"'`\u3000-\u9fff\uff00-\uffef]|\\{1,7}"|$)/y

/** Whether only a tool's prefix, indentation, a bullet or a property's path stands before `position` on its line, or in its JSON string. */
export const startsLine = (text: string, position: number): boolean => matchesAt(STARTS_LINE, text, position)

/** Whether the line, or the string that holds it, ends at `position` but for a comment. */
export const endsLine = (text: string, position: number): boolean => matchesAt(ENDS_LINE, text, position)
