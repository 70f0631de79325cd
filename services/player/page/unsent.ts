/** Keeps edits in the browser until the server has them, so that they outlast a closed tab. */

interface Stored<T> {
  /** When it was kept, in milliseconds. */
  time: number;
  edit: T;
}

/** Each edit has a key of its own, so that two tabs never overwrite each other's. */
export class UnsentEdits<T> {
  private readonly prefix: string;

  /** `subject` is the id of what is edited, such as a session. */
  constructor(subject: string) {
    this.prefix = `unsent ${subject} `;
  }

  /** If the browser's storage is full, only the tab has the edit. It warns on closing. */
  keep(id: string, edit: T): void {
    const stored: Stored<T> = { time: performance.timeOrigin + performance.now(), edit };
    try {
      localStorage.setItem(this.prefix + id, JSON.stringify(stored));
    } catch (error) {
      console.warn("An unsent edit could not be stored.", error);
    }
  }

  forget(id: string): void {
    localStorage.removeItem(this.prefix + id);
  }

  /** Those of all tabs, oldest first. */
  all(): { id: string; edit: T }[] {
    return Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith(this.prefix))
      .map(([key, text]) => ({
        id: key.slice(this.prefix.length),
        ...(JSON.parse(text) as Stored<T>),
      }))
      .toSorted((a, b) => a.time - b.time);
  }
}
