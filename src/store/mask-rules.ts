import type { Origin } from '../domain/candidate.ts';
import { caseIdOf } from '../domain/golden-case.ts';
import type { Interaction } from '../domain/interaction.ts';
import { mapLabels, OTHER, type Relabel } from '../domain/labels.ts';
import type { Masked } from '../domain/masked.ts';
import { maskStamp } from '../graders/create.ts';
import type { PersonalIds } from '../mask/ids.ts';
import type { Masker } from '../mask/masker.ts';
import { readMasked } from '../mask/stored.ts';
import type { Database } from './database.ts';
import type { Ids } from './ids.ts';

/** A stored record as it may leave. */
export interface Remasked {
  interaction?: Masked<Interaction>;
  /** For what was written about the record: it knows the values that the record holds under personal keys. */
  maskText<Text extends string | null>(text: Text): Text;
  /** Its ids as they may be shown. */
  origin<Row extends Pick<Origin, 'requestId' | 'conversationId'>>(row: Row): Row;
}

const REMEMBERED_LABELS = 50_000;

const same = <T>(value: T): T => value;

/**
 * Applies today's rules to all that the store reads. Rows carry the stamp of the rules that they passed, so while
 * those stand nothing is masked twice. The file is left as it is, so a rule that was a mistake can be taken back.
 */
export class MaskRules {
  /** Differs whenever the built-in rules or the user's do. */
  readonly stamp: number;
  private readonly labels = new Map<string, string>();
  /** The cells' labels that are now masked. */
  private hidden: { lastCell?: number; labels: { key: string; value: string }[] } = { labels: [] };
  /** A record's verdicts are read right after it. */
  private last?: { body: string; remasked: Remasked };

  constructor(
    private readonly db: Database,
    readonly ids: Ids,
    readonly masker: Masker,
  ) {
    this.stamp = maskStamp(masker.rules);
    db.connection.function('shown_label', (key, value) => this.label(String(key), String(value)));
  }

  /** `body` is null once the text has expired. */
  record(body: string | null, stamp: number | null): Remasked {
    if (stamp === this.stamp)
      return { interaction: body === null ? undefined : readMasked<Interaction>(body), maskText: same, origin: same };
    if (body !== null && this.last?.body === body) return this.last.remasked;
    const result = body === null ? undefined : this.masker.interaction(readMasked<Interaction>(body), {});
    const found: PersonalIds | undefined = result?.personalIds;
    const shown = (id: string): string =>
      found && Object.values(found).includes(id) ? this.ids.show(id) : this.id(id);
    const remasked: Remasked = {
      interaction: result && this.ids.key.withHashes(result.masked, found),
      maskText: (text) => (text ? ((result?.maskText ?? this.masker.text)(text) as string as typeof text) : text),
      origin: (row) => ({
        ...row,
        requestId: shown(row.requestId),
        conversationId: row.conversationId && shown(row.conversationId),
      }),
    };
    if (body !== null) this.last = { body, remasked };
    return remasked;
  }

  /** For the texts about one record. Its own is read only if it has to be. */
  about(interactionId: number): Remasked {
    const row = this.db.get<{ body: string | null; rules: number | null }>(
      `SELECT rules, (SELECT body FROM texts WHERE interaction_id = id) AS body FROM interactions WHERE id = ? AND rules IS NOT ?`,
      ...[interactionId, this.stamp],
    );
    return this.record(row?.body ?? null, row ? row.rules : this.stamp);
  }

  id(id: string): string {
    return this.masker.isPersonalId(id) ? this.ids.show(id) : id;
  }

  /** Labels have no stamp, since many records share one. They are few, so each is masked once in a process. */
  readonly label: Relabel = (key, value) => {
    if (value === OTHER) return value;
    if (this.labels.size > REMEMBERED_LABELS) this.labels.clear();
    return this.labels.getOrInsertComputed(`${key}=${value}`, () => this.masker.label(key, value));
  };

  /** JSON that has labels in it. */
  labelled<T>(json: string): T {
    return mapLabels(JSON.parse(json), this.label);
  }

  /** A drafted case is named after its slice. */
  caseId(text: string): string {
    const lastCell = this.db.value<number>('SELECT max(id) FROM cells');
    if (lastCell !== this.hidden.lastCell) {
      const sql = 'SELECT DISTINCT key, value FROM cells, json_each(labels) WHERE shown_label(key, value) != value';
      this.hidden = { lastCell, labels: this.db.all(sql) };
    }
    return this.hidden.labels.reduce((id, { key, value }) => withCaseLabel(id, value, this.label(key, value)), text);
  }
}

/** A case's id, or a text that ends in one, with one slice value replaced. */
export function withCaseLabel(id: string, value: string, replacement: string): string {
  return id.replaceAll(`_${caseIdOf([value])}_`, `_${caseIdOf([replacement])}_`);
}
