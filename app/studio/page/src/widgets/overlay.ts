import type { ReactNode } from "react";

import { update } from "../session/store";

export interface Point {
  x: number;
  y: number;
}

export function showOverlay(overlay: ReactNode): void {
  update({ overlay });
}

export function closeOverlay(): void {
  update({ overlay: undefined });
}

export function atPointer(event: { clientX: number; clientY: number }): Point {
  return { x: event.clientX, y: event.clientY };
}

/** Under the button that was pressed, by pointer or keyboard. */
export function below(event: { currentTarget: Element }): Point {
  const box = event.currentTarget.getBoundingClientRect();
  return { x: box.left, y: box.bottom + 4 };
}
