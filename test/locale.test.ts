import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'uvu'
import * as assert from 'uvu/assert'

const FOLDER = new URL('../locale/', import.meta.url)

/** Each key with the names of its `{places}`. */
function shapeOf(language) {
  const sections = JSON.parse(readFileSync(new URL(`${language}.json`, FOLDER), 'utf8'))
  return Object.entries(sections)
    .flatMap(([section, strings]) =>
      Object.entries(strings).map(([key, text]) => `${section}.${key} ${[...new Set(text.match(/\{\w+\}/g))].sort()}`),
    )
    .sort()
}

test('both languages have the same keys and the same places', () => {
  assert.equal(shapeOf('zh'), shapeOf('en'))
})

// Newer dsh drops the plugin's title and icon if any other JSON file is there.
test('the folder holds only the two languages and the icon', () => {
  assert.equal(readdirSync(FOLDER).sort(), ['en.json', 'icon.svg', 'zh.json'])
})

test.run()
