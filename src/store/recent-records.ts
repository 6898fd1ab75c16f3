const MOST_CHARACTERS = 4_000_000;

/**
 * Records that were just stored, held until grading asks for them. Reading one back costs more than its code
 * graders do. Under a backlog it fills, and the rest are read from the database as usual.
 */
export class RecentRecords<Record> {
  private readonly held = new Map<number, { record: Record; size: number }>();
  private size = 0;

  offer(id: number, record: Record, size: number): void {
    if (this.size + size > MOST_CHARACTERS) return;
    this.held.set(id, { record, size });
    this.size += size;
  }

  /** Records are graded in order, so any before this one have been passed over and are let go. */
  take(id: number): Record | undefined {
    const wanted = this.held.get(id);
    if (!wanted) return undefined;
    for (const [heldId, { size }] of this.held) {
      if (heldId > id) break;
      this.held.delete(heldId);
      this.size -= size;
    }
    return wanted.record;
  }

  clear(): void {
    this.held.clear();
    this.size = 0;
  }
}
