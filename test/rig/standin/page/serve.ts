// Serves the stand-in page as a reverse proxy would: under a path prefix, with nothing at the origin's root.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import { build } from 'esbuild'
import { resolveInstalled } from '../installed.ts'

const PREFIX = '/behind/a/proxy/'
const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Stand-in</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css"><div id="root"></div><script type="module" src="page.js"></script>`

async function bundlePage() {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'main.tsx')],
    alias: { cordis: resolveInstalled('@deepseek-ai/cordis') },
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    tsconfigRaw: {},
    write: false,
  })
  return outputFiles[0].text
}

/** dsh's own colours and fonts, from the style sheets inside its theme plugin. */
function themeTokens() {
  const theme = readFileSync(resolveInstalled('@deepseek-ai/dsh-client-ui-theme/client'), 'utf8')
  return [...theme.matchAll(/_css_default = (".*");$/gm)].map(([, literal]) => JSON.parse(literal)).join('\n')
}

/** `host` is a started stand-in. The page's own URL sets its cookie, which the proxy passes on. */
export async function servePage(host, clientScript) {
  const files = {
    '': ['text/html', HTML],
    'page.css': ['text/css', themeTokens() + readFileSync(join(import.meta.dirname, 'page.css'), 'utf8')],
    'page.js': ['text/javascript', await bundlePage()],
    'plugins/dsh-promptlab/client.js': ['text/javascript', readFileSync(clientScript)],
  }

  function forward(req, res, path) {
    const upstream = request(new URL(path, host.url), { method: req.method, headers: req.headers }, (answer) => {
      answer.pipe(res.writeHead(answer.statusCode, answer.headers))
    })
    upstream.on('error', () => res.destroy())
    res.on('close', () => upstream.destroy())
    req.pipe(upstream)
  }

  const server = createServer((req, res) => {
    if (!req.url.startsWith(PREFIX)) return res.writeHead(404).end()
    const path = req.url.slice(PREFIX.length)
    if (path.startsWith('api/')) return forward(req, res, path)
    const [type, content] = files[path.split('?')[0]] ?? []
    if (!type) return res.writeHead(404).end()
    const cookie = `${host.cookie}; HttpOnly; SameSite=Strict`
    res.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'set-cookie': cookie }).end(content)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}`,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
