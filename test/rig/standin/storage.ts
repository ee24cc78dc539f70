// Where sessions rest between runs. No service hands this out: plugins read through `sessionQuery`.
import { appendFileSync, globSync, mkdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { late } from './generation.ts'

/** Mirrors session/session-persistence-jsonl: one zstd frame for each write. */
function jsonlFiles(root) {
  const find = (id) => globSync(join(root, '*', id, 'session.v4.jsonl.zstd'))
  return {
    ids: () => find('*').map((file) => basename(dirname(file))),
    lines: (id) => find(id).flatMap((file) => zstdDecompressSync(readFileSync(file)).toString().trimEnd().split('\n')),
    append({ id, cwd }, line) {
      const folder = join(root, `-${cwd.replaceAll('/', '-')}--`, id)
      mkdirSync(folder, { recursive: true })
      appendFileSync(join(folder, 'session.v4.jsonl.zstd'), zstdCompressSync(`${line}\n`))
    },
  }
}

/** Guide v0.2.2-rc.3/session-sqlite-storage: one database and no log files. The table is our own. */
function sqliteDatabase(root) {
  mkdirSync(join(root, '.segments'), { recursive: true })
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  const database = new DatabaseSync(join(root, '.segments', 'sessions.sqlite'))
  database.exec('pragma synchronous = off; create table if not exists lines (id, line)')
  const column = (query, ...values) =>
    database
      .prepare(query)
      .all(...values)
      .flatMap(Object.values)
  return {
    ids: () => column('select distinct id from lines'),
    lines: (id) => column('select line from lines where id = ? order by rowid', id),
    append: ({ id }, line) => database.prepare('insert into lines values (?, ?)').run(id, line),
  }
}

export function openStorage(root) {
  const medium = late ? sqliteDatabase(root) : jsonlFiles(root)
  const append = (header, record) => medium.append(header, JSON.stringify(record))
  return {
    ids: medium.ids,
    append,
    create(header, seed) {
      for (const record of [{ type: 'session', ...header }, ...seed]) append(header, record)
    },
    read(id) {
      if (!medium.ids().includes(id)) return undefined
      const [{ type: _, ...header }, ...events] = medium.lines(id).map((line) => JSON.parse(line))
      return { header, events }
    },
  }
}
