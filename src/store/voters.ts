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

/** A conversation's voters share a row, since one turn is graded by every instrument at once. */
export class ConversationVoters {
  constructor(private readonly db: Database) {}

  voters(day: number, conversationId: string): Voters {
    const text = this.db.value<string>(
      'SELECT seats FROM voters WHERE day = ? AND conversation_id = ?',
      day,
      conversationId,
    );
    const rows = text === undefined ? [] : (JSON.parse(text) as Row[]);
    return new Map(
      rows.map(([instrumentId, interactionId, position, turns]) => [instrumentId, { interactionId, position, turns }]),
    );
  }

  save(day: number, conversationId: string, voters: Voters): void {
    const rows = [...voters].map(
      ([id, { interactionId, position, turns }]): Row => [id, interactionId, position, turns],
    );
    this.db.run('INSERT OR REPLACE INTO voters VALUES (?, ?, ?)', day, conversationId, JSON.stringify(rows));
  }
}
