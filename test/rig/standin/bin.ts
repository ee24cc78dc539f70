// Starts a stand-in in place of `dsh --profile web`, on the same home folder. STANDIN_GENERATION picks which.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { parseArgs } from 'node:util'
import * as control from './control.ts'
import { bootHost } from './host.ts'

const options = { port: { type: 'string' }, 'trusted-host': { type: 'string', multiple: true } }
const { values } = parseArgs({ strict: false, options })
const root = await bootHost({ home: process.env.DSH_HOME, trustedHosts: values['trusted-host'] ?? [] })
await root.plugin(control)
const connection = root.get('connection')

/** Mirrors client/connection/src/browser-auth.ts: the printed URL's token is exchanged for a cookie. */
function logIn(req, res) {
  if (req.url !== `/?token=${connection.token}`) return res.writeHead(401).end()
  const cookie = `dsh-auth=${connection.token}; Path=/; HttpOnly; SameSite=Strict`
  res.writeHead(303, { 'set-cookie': cookie, location: './' }).end()
}

const server = createServer((req, res) => {
  if (!req.url.startsWith('/api/')) return logIn(req, res)
  connection.serveApi(req, res).catch((error) => {
    console.error(`${req.method} ${req.url} threw:`, error)
    res.destroy()
  })
})
await once(server.listen(Number(values.port), '127.0.0.1'), 'listening')
process.on('SIGTERM', () => process.exit(0))
console.log(`dsh web: http://127.0.0.1:${server.address().port}/?token=${connection.token}`)
