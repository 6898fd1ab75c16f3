import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';

/** A folder that can run out of room: a small tmpfs, or where mounting is refused, a limit on a process's files. */
export function smallDisk(folder: string) {
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', folder]).status === 0;
  const ballast = join(folder, 'ballast');
  const limit = (pid: number, bytes: number | string) => execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  return {
    isMounted,
    /** Leaves so many bytes free. */
    squeeze(pid: number, bytes: number) {
      if (!isMounted) return void limit(pid, statSync(join(folder, 'shadoweval.db-wal')).size + bytes);
      try {
        appendFileSync(ballast, Buffer.alloc(16 * 2 ** 20));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
      truncateSync(ballast, statSync(ballast).size - bytes);
    },
    relieve: (pid: number) => (isMounted ? rmSync(ballast) : limit(pid, 'unlimited')),
    unmount: () => isMounted && execFileSync('umount', [folder]),
  };
}
