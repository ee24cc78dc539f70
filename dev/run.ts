import { execFileSync, type ExecFileSyncOptions } from 'node:child_process'

type RunOptions = Pick<ExecFileSyncOptions, 'cwd' | 'env' | 'shell'>

/** Runs a program to its end and gives what it printed. If it fails, the error holds its output. */
export const run = (command: string, args: string[], options?: RunOptions): string =>
  execFileSync(command, args, { stdio: 'pipe', encoding: 'utf8', timeout: 300_000, ...options })

/** Runs `npm pack` in `cwd` and gives the tarball's file name. On Windows npm is a script, which needs a shell. */
export function npmPack(cwd: string, args: string[]): string {
  const printed = run('npm', ['pack', '--silent', ...args], { cwd, shell: process.platform === 'win32' }).trim()
  return printed.slice(printed.lastIndexOf('\n') + 1)
}
