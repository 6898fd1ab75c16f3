import bytes from 'bytes';
import ms, { type StringValue } from 'ms';
import { z } from 'zod';

/** A setting such as `30s` or `90d`, as milliseconds. The unit is required: a bare 30 could mean anything. */
export const duration = z
  .string({ error: 'expected a duration with its unit, such as 30s, 15m or 90d' })
  .regex(/^\d+(\.\d+)? ?(ms|s|m|h|d|w)$/, 'expected a duration with its unit, such as 30s, 15m or 90d')
  .transform((text) => ms(text as StringValue));

/** A setting such as `512KB` or `10GB`, as bytes. A kilobyte is 1,024. */
export const size = z
  .string({ error: 'expected a size with its unit, such as 512KB or 10GB' })
  .regex(/^\d+(\.\d+)? ?([kmgt]i?)?b$/i, 'expected a size with its unit, such as 512KB or 10GB')
  .transform((text) => bytes.parse(text.replace(/i/i, '')) ?? 0);

export const share = z.number().min(0).max(1, 'expected a share from 0 to 1, such as 0.05 for 5%');
