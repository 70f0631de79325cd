/** State that lives outside React, and says when it has changed. */
import { useSyncExternalStore } from "react";

export class Observable {
  private readonly listeners = new Set<() => void>();
  private changes = 0;

  /** Gives a way to stop. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  readonly version = (): number => this.changes;

  notify(): void {
    this.changes += 1;
    for (const listener of [...this.listeners]) listener();
  }

  async until(holds: () => boolean): Promise<void> {
    while (!holds()) {
      await new Promise<void>((resolve) => {
        const stop = this.subscribe(() => {
          stop();
          resolve();
        });
      });
    }
  }
}

const NOTHING = new Observable();

/** Draws the component again whenever it changes. */
export function useChanges(observable: Observable = NOTHING): void {
  useSyncExternalStore(observable.subscribe, observable.version);
}
