// Finds a server's own words for an error, in the many layouts of JSON and HTML in which servers and gateways send
// them.
import { asArray, asRecord, asString, isRecord, parseJson } from '../json.ts'

/** What an endpoint said of an error. */
export interface Complaint {
  /** The error's messages, joined, from the gateway's to those of the servers behind it. Empty if there were none. */
  said: string
  /** The error's codes and types, such as `insufficient_quota`, which can tell more than its messages. */
  labels: string
  status?: number
}

/** The members in which servers and gateways put an error's sentences, or the error of the server behind them. */
const NESTING = 'error errors message msg detail details reason reasons description metadata raw cause'.split(' ')
const LABELS = ['code', 'type', 'error_type', 'status']
const MAX_DEPTH = 8
const MAX_LIST = 4
const MAX_PAGE = 64 * 1024

/** The sentences and records inside an error. A gateway passes its provider's JSON on as a string. */
function partsOf(value: unknown, depth = 0): unknown[] {
  if (depth > MAX_DEPTH) return []
  const within = (values: unknown[]) => values.flatMap((inner) => partsOf(inner, depth + 1))
  if (Array.isArray(value)) return within(value.slice(0, MAX_LIST))
  // FastAPI names the field that it refuses in `loc`.
  if (isRecord(value)) return [value, ...within([fieldPath(value.loc), ...NESTING.map((name) => value[name])])]
  if (typeof value !== 'string' || value.trim() === '') return []
  const nested = /^\s*[[{]/.test(value) ? within([parseJson(value)]) : []
  return nested.some(isText) ? nested : [value]
}

const isText = (part: unknown): part is string => typeof part === 'string'

const fieldPath = (loc: unknown): string => asArray(loc).filter(isText).join('.')

function statusIn(record: Record<string, unknown>): number[] {
  const values = [record.code, record.status, record.status_code].filter((value) => typeof value !== 'object')
  return values.map(Number).filter((status) => Number.isInteger(status) && status >= 400 && status < 600)
}

function complaintOf(value: unknown): Complaint {
  const parts = partsOf(value)
  const records = parts.filter(isRecord)
  const labels = records.flatMap((record) => LABELS.map((name) => asString(record[name])).filter(Boolean)).join(' ')
  const [status] = records.flatMap(statusIn)
  return { said: [...new Set(parts.filter(isText))].join(': '), labels, ...(status && { status }) }
}

/** The headings and paragraphs of an error page, such as a proxy sends. */
function pageText(html: string): string {
  const texts = html.slice(0, MAX_PAGE).matchAll(/<(?:title|h1|p|pre)(?:\s[^<>]*)?>([^<]+)/gi)
  return [...new Set(texts.map(([, text]) => text.trim()))].filter(Boolean).join(': ')
}

/** Reads a body or an event that is known to be an error. JSON in a layout that we do not know is quoted as it came. */
export function readComplaint(body: string): Complaint {
  if (/^\s*</.test(body)) return { said: pageText(body), labels: '' }
  const complaint = complaintOf(parseJson(body) ?? body)
  return { ...complaint, said: complaint.said || body }
}

const isFilled = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value)

/** The error in an event or body of a 200 reply, if it holds one. */
export function findComplaint(payload: unknown): Complaint | undefined {
  const record = asRecord(Array.isArray(payload) ? payload[0] : payload)
  const { error, errors, object, type, choices, detail, message } = record
  const inChoice = asRecord(asArray(choices)[0]).error
  const isError =
    [error, errors].some(isFilled) ||
    [object, type].includes('error') ||
    (choices === undefined && (isFilled(detail) || asString(message) !== ''))
  if (!isError && !isFilled(inChoice)) return undefined
  const complaint = complaintOf(isError ? record : inChoice)
  return { ...complaint, said: complaint.said || JSON.stringify(isError ? (error ?? record) : inChoice) }
}
