// Mirrors boot/app-boot/src/profile.ts and vendor/include: the bundles' patches, then the profile's own, applied live.
import { existsSync, readFileSync, watchFile } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Loader, importInstalled } from './installed.ts'
import { importRow } from './rows.ts'

const { load } = await importInstalled('js-yaml')
const BASE_ROWS = [{ id: 'llm-deepseek', name: '@deepseek-ai/dsh-llm-deepseek' }]

const readData = (file) => (existsSync(file) ? load(readFileSync(file, 'utf8')) : undefined)

/** A patch with an `id` overwrites each key whole, so `config` is replaced and not merged. */
function composeRows(folder) {
  const bundles = readData(join(folder, 'package.json')).dsh.profile.bundles.filter(
    (name) => !name.startsWith('@deepseek-ai/'),
  )
  const bundlePatch = (name) => {
    const root = join(folder, 'node_modules', name)
    return join(root, readData(join(root, 'package.json')).dsh.bundle.patch)
  }
  const rows = structuredClone(BASE_ROWS)
  for (const file of [...bundles.map(bundlePatch), join(folder, 'cordis.patch.yml')]) {
    for (const { insert = [], ...patch } of readData(file) ?? []) {
      rows.push(...insert)
      Object.assign(rows.find(({ id }) => id === patch.id) ?? {}, patch)
    }
  }
  return rows
}

class ProfileLoader extends Loader {
  import(name) {
    return importRow(name, this.ctx.baseUrl)
  }
}

export async function loadProfile(root, folder) {
  await root.plugin(ProfileLoader, { baseUrl: pathToFileURL(`${folder}/`).href })
  const loader = root.get('loader')
  const apply = () => loader.root.update(composeRows(folder))
  let applied = apply()
  await applied
  await loader.await()
  watchFile(join(folder, 'cordis.patch.yml'), { interval: 20 }, () => {
    applied = applied.then(apply).catch((error) => console.error('The edited patch was not applied:', error))
  })
}
