import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

function locate(program: string): string | undefined {
  const found = spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' });
  return found.status === 0 ? found.stdout.trim() : undefined;
}

/** The path of a program. As root on Debian a missing one is installed; anywhere else that is a failure, not a skip. */
export function programPath(program: string, debianPackage: string): string {
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: 2 ** 26 };
    // Test files run side by side, and apt allows one user at a time.
    const install = 'command -v "$0" || { apt-get update && apt-get install -y --no-install-recommends "$1"; }';
    execFileSync('flock', ['/var/lock/shadoweval-tests', 'sh', '-c', install, program, debianPackage], options);
  }
  const path = locate(program);
  if (path) return path;
  throw new Error(`These tests need "${program}" on the PATH. On Debian or Ubuntu: apt-get install ${debianPackage}`);
}
