import type { Database } from './database.ts';

export interface Voter {
  interactionId: number;
  position: number;
  /** How many turns have stood for this seat. */
  turns: number;
}

/** Who votes for one conversation on one of its days, by instrument. */
export type Seats = Map<number, Voter>;

type Row = [instrumentId: number, interactionId: number, position: number, turns: number];

/** A conversation's seats share a row, since a turn stands for all of them at once. */
export class Voters {
  constructor(private readonly db: Database) {}

  seats(day: number, conversationId: string): Seats {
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

  save(day: number, conversationId: string, seats: Seats): void {
    const rows = [...seats].map(
      ([id, { interactionId, position, turns }]): Row => [id, interactionId, position, turns],
    );
    this.db.run('INSERT OR REPLACE INTO voters VALUES (?, ?, ?)', day, conversationId, JSON.stringify(rows));
  }
}
