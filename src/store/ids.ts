import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import { dayOffsetOf } from '../drift/vote.ts';
import { IdKey, isHashedId, type PersonalIds } from '../mask/ids.ts';
import type { Database } from './database.ts';
import type { Ledger } from './ledger.ts';

export type IdColumn = 'request_id' | 'conversation_id';

const CHUNK = 10_000;

const HAS = {
  request_id: 'SELECT 1 FROM interactions WHERE request_id = ?',
  conversation_id: 'SELECT 1 FROM interactions WHERE conversation_id = ?',
};

const tagOf = (digest: string): number => Buffer.from(digest, 'base64url').readInt32LE();

/**
 * Whether an id is stored in clear or as its hash depends on the rules of its day, and on what else its record held.
 * So every look-up tries both, whichever of the two it is given.
 */
export class Ids {
  readonly key: IdKey;
  /** Four bytes of the hash of every stored id, made when first a hash is not found as such. */
  private readonly tags: Record<IdColumn, { rows: Float64Array; tags: Int32Array }[]> = {
    request_id: [],
    conversation_id: [],
  };
  private readonly hashed = new Map<IdColumn, boolean>();
  /** The latest ids that were shown as a hash, which are the likely ones to be asked for. */
  private readonly shown = new Map<string, string>();

  constructor(
    private readonly db: Database,
    ledger: Ledger,
  ) {
    this.key = new IdKey(String(ledger.fact('subject_salt')));
    db.connection.function('id_digest', (id) => (typeof id === 'string' ? this.key.digest(id) : null));
    db.onBegin(() => this.hashed.clear());
    db.onRollback(() => {
      for (const chunks of Object.values(this.tags)) chunks.length = 0;
    });
  }

  /** Undefined if no record has it. */
  stored(column: IdColumn, id: string): string | undefined {
    const has = (spelling: string): boolean => this.db.value(HAS[column], spelling) !== undefined;
    if (has(id)) return id;
    const other = isHashedId(id)
      ? (this.shown.get(id) ?? this.original(column, id))
      : this.hasHashes(column) && this.key.hash(id);
    return other && has(other) ? other : undefined;
  }

  /** Most databases hold none, and there ingest need work none out. It is asked once in a transaction. */
  private hasHashes(column: IdColumn): boolean {
    const ask = (): boolean => this.db.value(`SELECT 1 FROM interactions WHERE ${column} GLOB 'anon_*'`) !== undefined;
    return this.db.connection.inTransaction ? this.hashed.getOrInsertComputed(column, ask) : ask();
  }

  /** The hash of an id that is stored in clear, and that today's rules find personal. */
  show(id: string): string {
    const hash = this.key.hash(id);
    if (this.shown.size >= CHUNK) this.shown.clear();
    this.shown.set(hash, id);
    return hash;
  }

  /**
   * A new record as it is to be stored. A conversation has one spelling: once any of its turns has shown its id to be
   * personal, that is the hash. Call it within a transaction.
   */
  hide(
    masked: Masked<Interaction>,
    personal?: PersonalIds,
  ): { interaction: Masked<Interaction>; dayOffset?: number; renamesTurns?: boolean } {
    const sent = personal?.conversation_id ?? masked.conversation_id;
    if (personal?.request_id || isHashedId(masked.request_id)) this.hashed.set('request_id', true);
    if (personal?.conversation_id || isHashedId(sent ?? '')) this.hashed.set('conversation_id', true);
    const stored =
      sent !== undefined && this.hasHashes('conversation_id') ? this.stored('conversation_id', sent) : undefined;
    if (sent === undefined || !(personal?.conversation_id || isHashedId(sent) || isHashedId(stored ?? '')))
      return { interaction: this.key.withHashes(masked, personal) };
    const renamesTurns = stored !== undefined && !isHashedId(stored);
    if (renamesTurns) this.hashConversation(stored);
    const interaction = this.key.withHashes(masked, { ...personal, conversation_id: sent });
    const known = 'SELECT day_offset FROM interactions WHERE conversation_id = ?';
    const dayOffset = this.db.value<number>(known, interaction.conversation_id) ?? dayOffsetOf(sent);
    return { interaction, dayOffset, renamesTurns };
  }

  private hashConversation(id: string): void {
    const hash = this.key.hash(id);
    const body = `body = json_set(body, '$.conversation_id', ?)`;
    const turns = 'SELECT id FROM interactions WHERE conversation_id = ?';
    this.db.run(`UPDATE texts SET ${body} WHERE interaction_id IN (${turns})`, hash, id);
    const rename = (table: string, more = '', ...parameters: (string | number)[]): unknown =>
      this.db.run(`UPDATE ${table} SET ${more} conversation_id = ? WHERE conversation_id = ?`, ...parameters, hash, id);
    rename('interactions', 'day_offset = ?,', dayOffsetOf(id));
    rename('candidate_examples', `${body},`, hash);
    rename('golden_cases');
  }

  private original(column: IdColumn, hash: string): string | undefined {
    const chunks = this.tags[column];
    const sql = `SELECT id, ${column} AS sent FROM interactions WHERE id > ? AND ${column} NOT GLOB 'anon_*' ORDER BY id LIMIT ${CHUNK}`;
    const tag = tagOf(this.key.digest(hash));
    for (let at = 0; ; at++) {
      if (at === chunks.length) {
        const next = this.db.all<{ id: number; sent: string }>(sql, chunks.at(-1)?.rows.at(-1) ?? 0);
        if (next.length === 0) return undefined;
        chunks.push({
          rows: Float64Array.from(next, ({ id }) => id),
          tags: Int32Array.from(next, ({ sent }) => tagOf(this.key.digest(sent))),
        });
      }
      const { rows, tags } = chunks[at] as (typeof chunks)[number];
      for (let place = tags.indexOf(tag); place >= 0; place = tags.indexOf(tag, place + 1)) {
        const id = this.db.value<string>(`SELECT ${column} FROM interactions WHERE id = ?`, rows[place]);
        if (id !== undefined && this.key.hash(id) === hash) return id;
      }
    }
  }
}
