import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes } from 'node:crypto';
import type { Interaction, Metrics } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import { memoized } from '../domain/memo.ts';
import type { Finder, Place } from './finder.ts';
import { NO_FIELD } from './keys.ts';
import { KnownValues } from './known-values.ts';
import { compilePattern } from './pattern.ts';
import { NOTHING_KNOWN } from './search.ts';
import type { MaskSettings } from './settings.ts';

export const ID_FIELDS = ['request_id', 'conversation_id', 'trace_id'] as const;
/** Some of a record's ids, as they were sent. They go no further than `IdKey`. */
export type PersonalIds = Partial<Record<(typeof ID_FIELDS)[number], string>>;

const HASH_PREFIX = 'anon_';
const HASHED = /^anon_[\w-]{22}$/;
const IDENTIFIER: Place = { field: NO_FIELD, identifier: true };

/** UUIDs and long hex numbers, whose digits spell a phone now and then by chance. */
const RANDOM = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?=\d*[a-f])(?![a-f]+\d{10,13}\b)[\da-f]{12,}/gi;
/** Stands for one of those, which may be part of an address or a key. */
const RANDOM_PART = 'X'.repeat(20);
/** A phone with its country code. WhatsApp's message ids hold one in base64. */
const INTERNATIONAL = /^wamid\.|(?:\+|%2B)[1-9](?:[ ().-]{0,2}\d){7}/i;
/** A North American or Russian phone, an SSN or a SNILS. In prose, one that is joined to a word is taken for a code. */
const IN_GROUPS =
  /(?<!\d)(?:[2-9]\d\d[-._ ]\d{3}[-._ ]\d{4}|\d{3}[-_ ]\d{3}[-_ ]\d{2,3}[-_ ]\d\d|\d{3}-\d\d-\d{4})(?!\d)/;
/** As long as a phone, with or without its country code, or a Russian account. */
const BARE_NUMBER =
  /(?<!\d|(?:order|invoice|ticket|txn|transaction)(?:[-_:]?id)?[-_:#]?)(?:\d{10,13}|4\d{4}(?:810|643|840|978)\d{12})(?!\d)/gi;
/** An epoch time, a date with its hour, or a counter padded with zeros. No phone with the code 1 has 12 digits. */
const TIME_OR_COUNTER = /^(?:1\d{9}|1\d{11,12}|1[01]\d{9}|20[1-3]\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d.*|00.*)$/;
const COUNTER_OR_EPOCH = /(?<!%|\d[-._ ]?)(?:\d{1,6}|1\d{9}|1\d{12})(?![-._ ]?\d)/g;
const WORD_BREAK = /[-_:/|#]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu;

export function isHashedId(id: string): boolean {
  return HASHED.test(id);
}

const REMEMBERED = 5000;

export type IdCheck = (id: string, known?: KnownValues) => boolean;

/**
 * An id has no words around it to say what its number is, and hashing a harmless one loses little. So any number that
 * could be a phone counts, beside all that the masker finds in a label.
 */
export function createIdCheck(finder: Finder, patterns: MaskSettings['patterns']): IdCheck {
  const own = Object.values(patterns).map((source) => compilePattern(source, { failsSafe: true }));
  const ownKinds = Object.keys(patterns).map((name) => name.toLowerCase());
  const kindsIn = (text: string): string[] => finder.find(text, IDENTIFIER, NOTHING_KNOWN).map(({ kind }) => kind);
  const hasNumber = (text: string): boolean =>
    IN_GROUPS.test(text) || (text.match(BARE_NUMBER)?.some((digits) => !TIME_OR_COUNTER.test(digits)) ?? false);
  const isPersonalForm = memoized(
    REMEMBERED,
    (form) => kindsIn(form).some((kind) => !ownKinds.includes(kind)) || spellsName(form, finder),
  );

  return (id, known = NOTHING_KNOWN) => {
    if (isHashedId(id)) return false;
    if (INTERNATIONAL.test(id) || (own.some((pattern) => pattern.test(id)) && kindsIn(id).length > 0)) return true;
    const rest = id.replace(RANDOM, RANDOM_PART);
    if (rest === RANDOM_PART) return false;
    // Ids that differ only in a counter or a time are searched once.
    const form = rest.replace(COUNTER_OR_EPOCH, '0');
    return (
      hasNumber(rest) ||
      (rest.includes('(') && hasNumber(rest.replace(/[() -]/g, ''))) ||
      isPersonalForm(form) ||
      holdsKnown(id, known)
    );
  };
}

/** It takes two words of a name, since one alone may be a bot's, a model's or a town's. */
function spellsName(id: string, finder: Finder): boolean {
  const words = id.split(/[^\p{L}\p{N}]+|(?<=\p{Ll}{3})(?=\p{Lu}\p{Ll}{2})/u).map((word) => word.replace(/\d+$/, ''));
  const text = words.filter((word) => /^\p{L}{2,}$/u.test(word)).join(' ');
  if (!text.includes(' ')) return false;
  const known = new KnownValues();
  const place = finder.learn(text, IDENTIFIER, false, known);
  return finder.find(text, place, known).filter(({ kind }) => kind === 'name').length > 1;
}

/** Whether an id holds a value that its record gives under a personal key. */
export function holdsKnown(id: string, known: KnownValues): boolean {
  if (known.isEmpty) return false;
  const rest = id.replace(RANDOM, ' ');
  return [rest, rest.replace(WORD_BREAK, ' ')].some((text) => known.find(text, false).length > 0);
}

const MEASURE =
  /(?:^| )(?:[mnuµ]?s|at|\w*(?:seconds|time|stamp|latency|duration|bytes|tokens|count|size|total))(?: |$)/;
/** A measure may be as long as a phone, in bytes or nanoseconds, and is never as long as most cards. */
const CARD_LENGTH = 15;

/** A number cannot hold a placeholder, so a metric that is somebody's card or phone is left out. */
export function withoutPersonalNumbers(metrics: Metrics, finder: Finder, known = NOTHING_KNOWN): Metrics {
  const isPersonal = ([key, value]: [string, number | boolean]): boolean => {
    if (typeof value !== 'number' || value < 1000 || !Number.isInteger(value)) return false;
    const [digits, field] = [String(value), finder.keys.field(key, NO_FIELD)];
    // The last digits of so long a card have been rounded, so its checksum says nothing.
    if (/^[2-6]\d{16,18}$/.test(digits)) return true;
    if (!field.kind && digits.length < (MEASURE.test(field.key) ? CARD_LENGTH : 7)) return false;
    return (
      finder.find(digits, { field: digits.length < CARD_LENGTH || field.kind ? field : NO_FIELD }, known).length > 0
    );
  };
  const entries = Object.entries(metrics);
  return entries.some(isPersonal) ? Object.fromEntries(entries.filter((entry) => !isPersonal(entry))) : metrics;
}

const CIPHER = 'aes-256-gcm';
const [NONCE, TAG] = [12, 16];

/** A secret under which ids are hashed. A database has one, and so do a monitor's forwarders. */
export class IdKey {
  readonly #secret: string;
  readonly #sealing: Buffer;
  /** A conversation's is needed for each of its turns. */
  readonly #digestOf = memoized(REMEMBERED, (id) =>
    createHmac('sha256', this.#secret).update(id).digest('base64url').slice(0, 22),
  );

  constructor(secret: string) {
    this.#secret = secret;
    this.#sealing = createHash('sha256').update(`seal ${secret}`).digest();
  }

  /** The same for an id and for its hash. */
  digest(id: string): string {
    if (isHashedId(id)) return id.slice(HASH_PREFIX.length);
    return this.#digestOf(id);
  }

  hash(id: string): string {
    return hashedId(this.digest(id));
  }

  /** Puts hashes where the masker left placeholders. */
  withHashes(interaction: Masked<Interaction>, ids?: PersonalIds): Masked<Interaction> {
    if (!ids) return interaction;
    return { ...interaction, ...Object.fromEntries(Object.entries(ids).map(([field, id]) => [field, this.hash(id)])) };
  }

  /** For ids on their way to the database, which samples and looks up by the original. */
  seal(text: string): string {
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv(CIPHER, this.#sealing, nonce);
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), sealed]).toString('base64url');
  }

  /** Undefined if it was sealed with another secret. */
  unseal(sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64url');
    try {
      const cipher = createDecipheriv(CIPHER, this.#sealing, bytes.subarray(0, NONCE), { authTagLength: TAG });
      cipher.setAuthTag(bytes.subarray(NONCE, NONCE + TAG));
      return Buffer.concat([cipher.update(bytes.subarray(NONCE + TAG)), cipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

export function hashedId(digest: string): string {
  return HASH_PREFIX + digest;
}
