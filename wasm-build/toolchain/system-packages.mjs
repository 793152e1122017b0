import { findOnPath, outputOf, run, StepError } from './commands.mjs';

/**
 * Installs a package with apt-get, as root or where sudo asks for no password.
 * @param {string} name
 * @returns {void}
 */
function tryToInstall(name) {
  const apt = findOnPath('apt-get');
  if (!apt || process.env.PARVI_NO_SYSTEM_INSTALL) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && outputOf('sudo', ['-n', 'true']) === undefined) return;

  const [command, ...prefix] = isRoot ? [apt] : ['sudo', '-n', apt];
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  console.log(`Installing the system package ${name}`);
  // An update fails when any one source is out of reach, and the install may still succeed.
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', name]]) {
    try {
      run(command, [...prefix, '-qq', ...args], { env });
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
      console.warn(`parvi: ${error.message}`);
    }
  }
}

/**
 * Returns what `find` finds, after installing a system package if it finds nothing at first.
 * @param {() => string | undefined} find
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOrInstall(find, name) {
  if (!find()) tryToInstall(name);
  return find();
}
