import { Dialog } from "../widgets/Dialog";
import { closeOverlay, showOverlay } from "../widgets/overlay";

const kGestures = [
  ["Add a node", "double-click"],
  ["Connect", "drag from a socket"],
  ["Connect a swizzle or a part", "drop with Shift"],
  ["Add a node that fits", "drop on empty space"],
  ["Select several", "Shift+drag, Ctrl+click"],
  ["Change a number", "drag it; Shift is finer"],
];

export function showHelp(commands: { label: string; keys?: string[] }[]): void {
  const shortcuts = commands.flatMap(({ label, keys }) => (keys ? [[label, keys.join(", ")]] : []));
  showOverlay(
    <Dialog title="Shortcuts" onCancel={closeOverlay}>
      <dl className="shortcuts">
        {[...kGestures, ...shortcuts].map(([what, how]) => (
          <div key={how}>
            <dt>{what}</dt>
            <dd>{how}</dd>
          </div>
        ))}
      </dl>
      <div className="buttons">
        <a href="licences.txt" target="_blank">
          Licences of the page&apos;s packages
        </a>
        <button className="primary" autoFocus onClick={closeOverlay}>
          Close
        </button>
      </div>
    </Dialog>,
  );
}
