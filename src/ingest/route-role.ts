import type { Role } from '../config/schema.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** What a token needs in order to call the route. A route without one is open. */
    role?: Role;
  }
}
