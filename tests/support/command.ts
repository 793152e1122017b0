import { execFile } from 'node:child_process';

export interface CommandOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeout?: number;
}

/** The user's environment, without what npm and Vitest added to it on the way here. */
export const userEnv: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|config_(local_prefix|loglevel))|VITEST|NODE_(ENV|PATH)$|FORCE_COLOR)/.test(
        name,
      ),
  ),
);
userEnv.PATH = userEnv.PATH?.replace(/[^:]*node_modules\/\.bin:/g, '');

/** Runs a command to its end and returns what it printed. A failure carries all of its output. */
export function command(file: string, args: string[], options: CommandOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(file, args, { env: userEnv, timeout: 240_000, ...options }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}${stdout}${error.killed ? '\nIt ran out of time.' : ''}`));
      else resolve(stdout.trim());
    });
  });
}
