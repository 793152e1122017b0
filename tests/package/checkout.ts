import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { command } from '../support/command.js';

/** A folder outside the checkout that lasts for the tests of one file. */
export function useScratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'parvi-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Makes a git repository of the working tree as it stands: what a fresh clone would be after a commit. */
export async function freshClone(folder: string): Promise<void> {
  const listed = await command('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: root,
  });
  for (const file of listed.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '--no-verify', '-m', 'Snapshot']]) {
    await command('git', args, { cwd: folder });
  }
}

/** Writes shell scripts that stand in for programs, and returns their folder, for PATH. */
export function standIns(folder: string, scripts: Record<string, string>): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, body] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
  }
  return folder;
}
