import { createDecoder } from '../../src/record/decode.ts';

export const ARRIVED = Date.UTC(2027, 0, 5);

export function envelope(delivery, settings = {}) {
  return createDecoder({ maxBytes: 2 ** 20, ...settings })({ place: 'here', ...delivery }, ARRIVED);
}

/** The interaction, or the reason why there is none. */
export function open(delivery, settings = {}) {
  const sealed = envelope(delivery, settings);
  const opened = 'invalid' in sealed ? sealed : sealed.open();
  return 'invalid' in opened ? opened : opened.interaction;
}

export function decode(record, settings = {}) {
  return open({ text: JSON.stringify({ request_id: 'r', ...record }) }, settings);
}
