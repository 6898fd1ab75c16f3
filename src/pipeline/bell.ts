/** Wakes a waiting loop. A ring while nobody waits is remembered, so none is lost between a look and a wait. */
export class Bell {
  private rung = false;
  private wake?: () => void;

  ring(): void {
    this.rung = true;
    this.wake?.();
  }

  /** Other processes cannot ring, so the wait always ends after `longest` milliseconds. */
  async wait(longest: number): Promise<void> {
    if (!this.rung) {
      const timer = setTimeout(() => this.ring(), longest);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      clearTimeout(timer);
    }
    this.rung = false;
  }
}
