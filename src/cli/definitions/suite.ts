import type { Command } from 'commander';

export function addSuiteCommands(_cases: Command): void {}
