import assert from 'node:assert/strict'
import { test } from 'uvu'
import { holdsToolMarkup } from '../../../src/features/chat/tool-markup.ts'

test("knows a tool call in each model's markup, also one that was cut short", () => {
  const calls = [
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="bash">',
    '<｜｜DSML｜｜tool_calls>',
    '< | DSML | invoke',
    '</｜DSML｜parameter>',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>bash',
    '<|tool_calls_section_begin|>',
    '<tool_call>\n{"name": "bash"',
    '<minimax:tool_call>',
    '<invoke name="bash">',
    '<function=bash>',
    '[TOOL_CALLS]bash',
    '<|python_tag|>search',
    '<|channel|>commentary to=functions.bash',
  ]
  for (const call of calls) assert.ok(holdsToolMarkup(`I will look.\n${call}`), call)
})

test('talk of tools is no markup', () => {
  for (const text of ['DSML is a markup.', '| DSML | XML |', 'Read `tool_calls`.', 'std::function<void()>', '<tool>'])
    assert.ok(!holdsToolMarkup(text), text)
})

test.run()
