// Each case starts from what a release really stored, and changes it as another release might have written it.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { test } from 'uvu'
import * as v from 'valibot'
import { scratch } from '../../../dev/paths.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { completionOf } from '../../../src/core/request/completion.ts'
import { RunSpec } from '../../../src/core/request/playground/run-spec.ts'
import { Settings, settingsInRange } from '../../../src/core/request/playground/settings.ts'
import { StoredRunSpec, StoredSettings } from '../../../src/core/request/playground/stored.ts'
import { currentDraft } from '../../../src/features/playground/current-draft.ts'
import { openDrafts } from '../../../src/features/playground/drafts.ts'
import { Draft, DraftSave } from '../../../src/features/playground/routes.ts'
import { openRunSpecs } from '../../../src/features/playground/run-specs.ts'
import { readRun } from '../../../src/features/playground/runs.ts'
import { DraftFile, StoredUnsaved } from '../../../src/features/playground/stored.ts'

const SESSION = 'stored-playground'
const REQUEST = 'BPEIeRjZJVcVARGrQ-I15'
const STOPS = Array.from({ length: 17 }, (_, at) => `stop ${at}`)
const BEYOND = { maxTokens: 9000, temperature: 3, topP: 0, stops: STOPS, candidates: 50, samples: 12 }
const NEAREST = { maxTokens: 4096, temperature: 2, topP: 0.01, stops: STOPS.slice(0, 16), candidates: 20, samples: 8 }

const fixture = (name) => readFileSync(new URL(`../../e2e/fixtures/format-1/${name}`, import.meta.url), 'utf8')

/** `value` with settings out of range, and with an unknown member in each of its objects. */
function fromAnotherRelease(value) {
  return JSON.parse(JSON.stringify(value), (key, member) => {
    if (member?.constructor !== Object) return member
    const beyond = { settings: BEYOND, logprob: { maxTokens: 0, candidates: 50 } }[key]
    return { ...member, ...beyond, unknown: true }
  })
}

/** The stores of a new home, which holds the fixture `file` as another release might have written it. */
function homeWith(file?) {
  const home = scratch()
  const original = file && JSON.parse(fixture(`promptlab/${file}`))
  if (file) {
    const path = join(home, 'promptlab', file)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, JSON.stringify(fromAnotherRelease(original)))
  }
  const ctx = {
    get:
      () =>
      (...parts) =>
        join(home, ...parts),
  }
  return { original, drafts: openDrafts(ctx), runSpecs: openRunSpecs(ctx) }
}

function logWithChangedRecord() {
  const log = parseLog(fixture(`${SESSION}.jsonl`))
  const { replayState } = log.attempts[0].message.source
  const original = replayState.response
  replayState.response = fromAnotherRelease(original)
  return { log, original }
}

const inRange = (draft) => ({
  ...draft,
  settings: { ...draft.settings, ...NEAREST },
  logprob: { maxTokens: 1, candidates: 20 },
})

test('a run’s record opens with the settings that it was sampled with', async () => {
  const { log, original } = logWithChangedRecord()
  const run = await readRun(log.turns[0], async () => undefined)
  assert.deepEqual(run.spec, { ...original.ticket, settings: { ...original.ticket.settings, ...BEYOND } })
  assert.deepEqual(run.samples, [{ ...original.samples[0], text: ' quick 狐' }])
  assert.equal(completionOf(log.attempts[0], undefined).body.max_tokens, 9000)
})

test('a run spec opens as it was written', async () => {
  const { original, runSpecs } = homeWith(`tickets/${REQUEST}.json`)
  const settings = { ...original.ticket.settings, ...BEYOND }
  assert.deepEqual(await runSpecs.find(REQUEST), { ...original.ticket, settings })
})

test('a draft opens with its text whole, and with settings that can be saved again', async () => {
  const { original, drafts } = homeWith(`drafts/${SESSION}.json`)
  const { revision, draft } = await drafts.read(SESSION)
  assert.deepEqual(draft, inRange(original.draft))
  const save = v.parse(DraftSave, { sessionId: SESSION, revision, writer: 'another-page', draft })
  assert.equal(await drafts.save(save), original.revision + 1)
})

test('a session without a draft gets its last run’s settings, brought into range', async () => {
  const { log, original } = logWithChangedRecord()
  const { draft } = await currentDraft({ read: async () => log }, homeWith(), SESSION)
  assert.deepEqual(draft.settings, { ...original.ticket.settings, ...NEAREST, model: '' })
})

test('a set-aside text opens', async () => {
  const { original, drafts } = homeWith(`shelves/${SESSION}.json`)
  const [{ id, document }] = original.items
  assert.deepEqual(await drafts.setAside.find(SESSION, id), document)
})

test('unsaved edits open as a save that the route accepts', () => {
  const original = JSON.parse(Object.values(JSON.parse(fixture('local-storage.json')))[0])
  const { save } = v.parse(StoredUnsaved, fromAnotherRelease(original))
  assert.deepEqual(v.parse(DraftSave, save), { ...original.save, draft: inRange(original.save.draft) })
})

test('any stored settings can be brought into range, and those in range stay as they are', () => {
  const number = fc.oneof(fc.double({ noNaN: true }), fc.integer({ min: -2, max: 30 }))
  const name = fc.string({ maxLength: 300, size: 'max' })
  const numbers = { maxTokens: number, temperature: number, topP: number, candidates: number }
  const stops = fc.array(fc.string(), { maxLength: 20, size: 'max' })
  const stored = fc.record({ ...numbers, endpoint: name, model: name, stops, samples: fc.integer({ min: 1, max: 20 }) })
  const property = fc.property(stored, (written) => {
    const settings = v.parse(Settings, settingsInRange(v.parse(StoredSettings, written)))
    assert.deepEqual(settingsInRange(settings), settings)
  })
  fc.assert(property, { seed: 16, numRuns: 300 })
})

test('every member that the routes accept is in a stored schema, which would otherwise drop it on reading', () => {
  const membersOf = (schema) => {
    const { entries = {} } = schema.wrapped ?? schema
    return Object.fromEntries(Object.entries(entries).map(([name, member]) => [name, membersOf(member)]))
  }
  assert.deepEqual(membersOf(StoredRunSpec), membersOf(RunSpec))
  assert.deepEqual(membersOf(DraftFile).draft, membersOf(Draft))
  assert.ok('topP' in membersOf(DraftFile).draft.settings)
})

test.run()
