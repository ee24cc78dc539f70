#!/usr/bin/env node
// The commands are in a file of their own, because an older Node would fail to load them before it reached this check.
const REQUIRED_NODE = 26

if (Number.parseInt(process.versions.node) >= REQUIRED_NODE) void import('./main.ts')
else {
  console.error(
    `promptlab: This command needs Node ${REQUIRED_NODE} or later, and this is Node ${process.versions.node}.`,
  )
  process.exitCode = 2
}
