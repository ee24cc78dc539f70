// Checks a real completions endpoint through the shipped client. See docs/local-models.md.
import { checksOf } from './checks.ts'

const { LIVE_BASE_URL: baseUrl, LIVE_MODEL: model = 'deepseek-flash', LIVE_API_KEY: apiKey } = process.env
if (!baseUrl) {
  console.error('Set LIVE_BASE_URL to the endpoint to check, and LIVE_MODEL and LIVE_API_KEY if it needs them.')
  process.exit(2)
}

const target = { baseUrl, apiKey, apiKeyRef: 'LIVE_API_KEY', userAgent: 'dsh-promptlab live check', stallMs: 120_000 }
for (const [name, check] of Object.entries(checksOf(target, model))) {
  try {
    console.log(`ok    ${name}: ${await check()}`)
  } catch (error) {
    console.log(`FAIL  ${name}: ${(error as Error).message}`)
    process.exitCode = 1
  }
}
