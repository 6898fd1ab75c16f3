// The last step of the build.
import { writeFileSync } from 'node:fs';
import { configJsonSchema, JSON_SCHEMA_FILE } from './json-schema.ts';

writeFileSync(JSON_SCHEMA_FILE, JSON.stringify(configJsonSchema()));
