/* Programs that take a secret under a short flag, wherever it stands among their arguments. */
import { isPlaceholder } from './looks.ts'
import { endOf, matchesAt, oneOf, type Rule, type Span } from './spans.ts'
import { valueAt, whole } from './values.ts'

const USER = /[^\s:]{0,64}:(?=.)/y

/** Each flag ends where its value begins. With `skip`, the secret is what follows that part of the value. */
const FLAGS: { programs: string; flag: RegExp; skip?: RegExp }[] = [
  { programs: 'curl', flag: /-[a-zA-Z]{0,4}?[uU] ?|--(?:proxy-)?user[ =]/y, skip: USER },
  { programs: 'curl', flag: /-[a-zA-Z]{0,4}?b ?|--cookie[ =]/y, skip: /(?=[\w.-]{1,64}=)/y },
  { programs: 'https? xh', flag: /(?:-a|--auth)[ =]/y, skip: USER },
  { programs: 'mysql(?:dump|admin|sh|import)? mariadb(?:-dump)? 7za? (?:un)?rar', flag: /-p(?! )/y },
  {
    programs: 'sshpass mongo(?:sh|dump|restore|export|import)? (?:docker|podman|az|oc|registry)\\x20login twine',
    flag: /-p(?:[ =]|(?![a-z]{2}))/y,
  },
  { programs: 'redis-cli valkey-cli', flag: /-a /y },
  { programs: 'ldap(?:search|add|modify|delete|whoami)', flag: /-w ?/y },
  { programs: 'sqlcmd bcp (?:un)?zip mosquitto_[ps]ub ipmitool', flag: /-P ?/y },
  { programs: 'smbclient rpcclient', flag: /-U ?/y, skip: /[^\s%]{1,64}%(?=.)/y },
  { programs: 'lftp', flag: /-u /y, skip: /[^\s,]{1,64},(?=.)/y },
  { programs: 'ssh-keygen', flag: /-[NP] /y },
  { programs: 'openssl', flag: /-k /y },
  { programs: 'htpasswd', flag: /-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,96} \S{1,64} /y },
]

const NAMES = FLAGS.map(({ programs }) => new RegExp(`^${oneOf(programs)}$`))
const PROGRAM = String.raw`\b(${oneOf(FLAGS.map(({ programs }) => programs).join(' '))})(?=(?:\.exe)?\s)`
/** The next thing that matters in a command: a flag, another program, or its end at a line that is not continued. */
const STEP = new RegExp(String.raw`\s(?=-[-a-zA-Z])|${PROGRAM}|(?<![\\^\`\r]|\\ )([\r\n]| (?:&&|\|\|?|ssh|scp) )`, 'g')

function secretAt(text: string, from: number, skip: RegExp | undefined): Span | undefined {
  const value = valueAt(text, from)
  if (!value || (skip && !matchesAt(skip, value.start, 0))) return undefined
  const skipped = skip?.lastIndex ?? 0
  const secret = value.start.slice(skipped)
  if (isPlaceholder(secret.replace(/^\w+=(?=.)/, '')) || (!value.quote && secret[0] === '-')) return undefined
  return { from: value.from + skipped, to: whole(text, value).to }
}

export const COMMANDS: Rule = {
  pattern: new RegExp(PROGRAM, 'g'),
  locate(text, match) {
    const secrets: Span[] = []
    const programs = new Set([match[1]])
    let flags = flagsOf(match[1])
    STEP.lastIndex = endOf(match)
    let step = STEP.exec(text)
    for (; step && !step[2]; step = STEP.exec(text)) {
      // A program's name can also be an argument, so the flags of the earlier ones still count.
      if (step[1] && !programs.has(step[1])) flags = [...new Set([...flags, ...flagsOf(step[1])])]
      if (step[1]) programs.add(step[1])
      const at = STEP.lastIndex
      const known = step[1] ? undefined : flags.find(({ flag }) => matchesAt(flag, text, at))
      const secret = known && secretAt(text, known.flag.lastIndex, known.skip)
      if (!secret) continue
      secrets.push(secret)
      STEP.lastIndex = secret.to
    }
    COMMANDS.pattern.lastIndex = step?.index ?? text.length
    return secrets
  },
}

const flagsByProgram = new Map<string, typeof FLAGS>()

function flagsOf(program: string): typeof FLAGS {
  if (!flagsByProgram.has(program))
    flagsByProgram.set(
      program,
      FLAGS.filter((_, at) => NAMES[at].test(program)),
    )
  return flagsByProgram.get(program)!
}
