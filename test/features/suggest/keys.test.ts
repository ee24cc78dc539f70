import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { isPressed, parseShortcut } from '../../../src/features/suggest/shortcut.ts'
import { firstWord, isEditOf } from '../../../src/features/suggest/words.ts'

const press = (code, keys) => ({ code, ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, ...keys })

test('Mod is Command on Apple systems and Control elsewhere, and no other modifier may be held', () => {
  const [apple, other] = [true, false].map((isApple) => parseShortcut('Mod+Shift+Space', isApple))
  assert.ok(isPressed(apple, press('Space', { metaKey: true, shiftKey: true })))
  assert.ok(isPressed(other, press('Space', { ctrlKey: true, shiftKey: true })))
  assert.not.ok(isPressed(other, press('Space', { ctrlKey: true, shiftKey: true, altKey: true })))
  assert.ok(isPressed(parseShortcut('alt + j', false), press('KeyJ', { altKey: true })))
  assert.is(parseShortcut('disabled', false), undefined)
})

test('a shortcut that is unknown, or would take typing or sending, is an error', () => {
  for (const text of ['J', 'Shift+Space', 'Hyper+J', 'Ctrl+', 'Ctrl+Enter']) {
    assert.throws(() => parseShortcut(text, false), /suggest\.shortcut/)
  }
})

test('a word takes its leading space and its punctuation, in Chinese too', () => {
  const words = [' the tests', "Don't stop", 'Yes, go', 'end.', '...', '运行测试', '测试，然后'].map(firstWord)
  assert.equal(words, [' the', "Don't", 'Yes,', 'end.', '...', '运行', '测试，'])
})

test('text typed over a suggestion is not an edit of it', () => {
  assert.ok(isEditOf('Run the tests', 'Run the unit tests again'))
  assert.ok(isEditOf('请运行测试', '请运行全部测试'))
  assert.not.ok(isEditOf('Run the tests and fix them', 'What is the weather like today?'))
})

test.run()
