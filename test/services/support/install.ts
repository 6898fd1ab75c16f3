import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

function locate(program: string): string | undefined {
  const found = spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' });
  return found.status === 0 ? found.stdout.trim() : undefined;
}

/** The path of a program. As root on Debian a missing one is installed; anywhere else that is a failure, not a skip. */
export function programPath(program: string, debianPackage: string): string {
  if (!locate(program) && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: 2 ** 26 };
    const waitForLock = ['-o', 'DPkg::Lock::Timeout=300'];
    execFileSync('apt-get', [...waitForLock, 'update'], options);
    execFileSync('apt-get', [...waitForLock, 'install', '-y', '--no-install-recommends', debianPackage], options);
  }
  const path = locate(program);
  if (path) return path;
  throw new Error(`These tests need "${program}" on the PATH. On Debian or Ubuntu: apt-get install ${debianPackage}`);
}
