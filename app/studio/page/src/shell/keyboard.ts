import { workingPoint } from "../graph/view";
import { isEnabled, kCommands } from "./commands";

/** "Ctrl+Shift+S". Command counts as Ctrl, and Shift only with a letter. */
function chord({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(key);
  const parts = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", letter && shiftKey && "Shift"];
  return [...parts.filter(Boolean), letter ? key.toUpperCase() : key].join("+");
}

const kTyping =
  "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=color])";

export function onKeyDown(event: KeyboardEvent): void {
  const keys = chord(event);
  const command = Object.values(kCommands).find((each) => each.keys?.includes(keys));
  const [target] = event.composedPath();
  if (
    !command ||
    event.defaultPrevented ||
    !(target instanceof HTMLElement || target instanceof SVGElement)
  )
    return;
  const saves = command === kCommands.save || command === kCommands.saveAs;
  const takesLetters = target.matches("select") && !keys.startsWith("Ctrl");
  if (!saves && (target.matches(kTyping) || takesLetters)) return;
  event.preventDefault();
  if (document.querySelector("dialog, [role=menu]") || !isEnabled(command)) return;
  if (saves) {
    // Leaving a field sends what was typed in it, which is then saved too.
    target.blur();
    target.focus();
  }
  command.run(workingPoint());
}
