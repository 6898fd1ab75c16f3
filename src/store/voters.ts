import type { Database } from './database.ts';

export interface Voter {
  interactionId: number;
  position: number;
  /** How many turns the conversation has had. */
  turns: number;
}

/** Who votes for one conversation on one of its days, by instrument. Its id negated stands for its errors. */
export type Voters = Map<number, Voter>;

type Row = [instrumentId: number, interactionId: number, position: number, turns: number];

/** A conversation's voters share a row, since one turn is graded by every instrument at once. Its key is the digest of its id. */
export class ConversationVoters {
  constructor(private readonly db: Database) {}

  voters(day: number, key: string): Voters {
    const sql = 'SELECT seats FROM voters WHERE day = ? AND conversation_id = ?';
    const text = this.db.value<string>(sql, day, key);
    const rows = text === undefined ? [] : (JSON.parse(text) as Row[]);
    return new Map(
      rows.map(([instrumentId, interactionId, position, turns]) => [instrumentId, { interactionId, position, turns }]),
    );
  }

  save(day: number, key: string, voters: Voters): void {
    const rows = [...voters].map(
      ([id, { interactionId, position, turns }]): Row => [id, interactionId, position, turns],
    );
    this.db.run('INSERT OR REPLACE INTO voters VALUES (?, ?, ?)', day, key, JSON.stringify(rows));
  }
}
