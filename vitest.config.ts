import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Much of a test's time goes to waiting for a process or a port, so no core is held back.
    maxWorkers: availableParallelism(),
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/services/**'], testTimeout: 60_000 } },
      {
        test: {
          name: 'services',
          include: ['test/services/**/*.test.ts'],
          testTimeout: 180_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
