// The stretch of time that --since and --until name. Days are those of the local time zone.
import type { Flags } from './command.ts'

/** In epoch milliseconds. `until` is the first moment that is outside. */
export interface Period {
  since: number
  until: number
}

export const within = ({ since, until }: Period, time: number): boolean => time >= since && time < until

const twoDigits = (value: number) => String(value).padStart(2, '0')

/** Such as `2027-01-31`. */
export function localDay(time: number): string {
  const date = new Date(time)
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
}

/** The moment that `text` names. For a day, it is the start of the day that comes `daysLater`. */
function momentOf(text: string, daysLater: number): number {
  const zone = Temporal.Now.timeZoneId()
  const startOf = (day: Temporal.PlainDate) => day.add({ days: daysLater }).toZonedDateTime(zone).epochMilliseconds
  const [, amount, unit] = /^([1-9]\d{0,4})([dh])$/.exec(text) ?? []
  if (unit === 'h') return Temporal.Now.instant().subtract({ hours: Number(amount) }).epochMilliseconds
  if (unit === 'd') return startOf(Temporal.Now.plainDateISO().subtract({ days: Number(amount) - 1 }))
  if (/^[\d-]+$/.test(text)) return startOf(Temporal.PlainDate.from(text))
  if (/:.*[Z+-]/i.test(text)) return Temporal.Instant.from(text).epochMilliseconds
  return Temporal.PlainDateTime.from(text).toZonedDateTime(zone).epochMilliseconds
}

export function periodOf(flags: Flags): Period {
  function read(name: string, daysLater: number): number | undefined {
    const text = flags[name] as string | undefined
    try {
      return text === undefined ? undefined : momentOf(text, daysLater)
    } catch {
      throw new Error(`--${name} takes a day (2027-01-31), a time (2027-01-31T09:00), 7d or 12h, not "${text}".`)
    }
  }
  const period = { since: read('since', 0) ?? -Infinity, until: read('until', 1) ?? Infinity }
  if (period.since >= period.until) throw new Error('--since is later than --until.')
  return period
}
