/*
 * Finds secrets on command lines, for programs that take one after a short flag, as in `mysql -pV` or `curl -u me:V`.
 */
import { isPlaceholder } from './looks.ts'
import { endOf, matchesAt, oneOf, type Rule, type SecretSpan } from './spans.ts'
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
  { programs: 'openssl', flag: /-k |-pass(?:in|out|word)? pass:/y },
  { programs: 'htpasswd', flag: /-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,96} \S{1,64} /y },
]

const NAMES = FLAGS.map(({ programs }) => new RegExp(`^${oneOf(programs)}$`))
const PROGRAM = String.raw`\b(${oneOf(FLAGS.map(({ programs }) => programs).join(' '))})(?=(?:\.exe)?\s)`
/** The next thing that matters in a command: a flag, another program, or its end at a line that is not continued. */
const STEP = new RegExp(String.raw`\s(?=-[-a-zA-Z])|${PROGRAM}|(?<![\\^\`\r]|\\ )([\r\n]| (?:&&|\|\|?|ssh|scp) )`, 'g')

type Flag = (typeof FLAGS)[number]

const flagsByProgram = new Map<string, Flag[]>()

function flagsOf(program: string): Flag[] {
  const flags = flagsByProgram.get(program) ?? FLAGS.filter((_, at) => NAMES[at].test(program))
  flagsByProgram.set(program, flags)
  return flags
}

function secretAt(text: string, at: number, { flag, skip }: Flag): SecretSpan | undefined {
  const value = matchesAt(flag, text, at) ? valueAt(text, flag.lastIndex) : undefined
  if (!value || (skip && !matchesAt(skip, value.start, 0))) return undefined
  const skipped = skip?.lastIndex ?? 0
  const secret = value.start.slice(skipped)
  const isNextFlag = secret[0] === '-' && text[value.from - 1] === ' '
  if (isNextFlag || /^\d+:\d+$/.test(secret) || isPlaceholder(secret.replace(/^\w+=(?=.)/, ''))) return undefined
  return { from: value.from + skipped, to: whole(text, value).to }
}

export const COMMANDS: Rule = {
  pattern: { source: PROGRAM, flags: '' },
  locate(text, match, search) {
    const secrets: SecretSpan[] = []
    // A program's name can also be an argument, so the flags of every program in the command count.
    const flags = new Set(flagsOf(match[1]))
    STEP.lastIndex = endOf(match)
    let step = STEP.exec(text)
    for (; step && !step[2]; step = STEP.exec(text)) {
      if (step[1]) for (const flag of flagsOf(step[1])) flags.add(flag)
      for (const flag of step[1] ? [] : flags) {
        const secret = secretAt(text, endOf(step), flag)
        if (!secret) continue
        secrets.push(secret)
        STEP.lastIndex = Math.max(STEP.lastIndex, secret.to)
      }
    }
    search.lastIndex = step?.index ?? text.length
    return secrets
  },
}
