import type { Database } from './database.ts';

export interface Seat {
  day: number;
  conversationId: string;
  instrumentId: number;
}

export interface Voter {
  interactionId: number;
  position: number;
  /** How many turns have stood for this seat. */
  turns: number;
}

/** Which turn votes for a conversation, per instrument and day. */
export class Voters {
  constructor(private readonly db: Database) {}

  holder({ day, conversationId, instrumentId }: Seat): Voter | undefined {
    return this.db.get(
      `SELECT interaction_id AS interactionId, position, turns FROM voters
       WHERE day = ? AND conversation_id = ? AND instrument_id = ?`,
      ...[day, conversationId, instrumentId],
    );
  }

  seat({ day, conversationId, instrumentId }: Seat, { interactionId, position, turns }: Voter): void {
    const sql = 'INSERT OR REPLACE INTO voters VALUES (?, ?, ?, ?, ?, ?)';
    this.db.run(sql, day, conversationId, instrumentId, interactionId, position, turns);
  }
}
