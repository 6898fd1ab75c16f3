#!/usr/bin/env node
import { CommanderError } from 'commander';
import { Refusal, UserError } from '../domain/errors.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave early, which is no fault of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  const program = await createProgram(process.argv.slice(2));
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    // Exit 1 means "the answer is no", so a fault of any other kind must never use it.
    process.exitCode = error instanceof Refusal ? 1 : 2;
    console.error(error instanceof UserError ? (error.field ? `--${error.field}: ` : '') + error.message : error);
  }
}
