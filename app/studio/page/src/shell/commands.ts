// Every command, once, for the toolbar, the menus, the keyboard and the list of shortcuts.
import {
  Ban,
  Boxes,
  CircleHelp,
  Copy,
  CornerDownRight,
  Eye,
  FileCode,
  Flag,
  Import,
  type LucideIcon,
  Maximize,
  Pause,
  Pencil,
  Plus,
  Redo2,
  Save,
  SaveAll,
  Search,
  SquareDashed,
  TextCursorInput,
  Trash2,
  Undo2,
  Workflow,
} from "lucide-react";

import * as actions from "../graph/actions";
import { addInput, applyAndSelect, importFile, openLibrary } from "../graph/library";
import { nodeAt } from "../graph/paths";
import { frame } from "../graph/view";
import type { GraphNode } from "../protocol";
import { preview, request } from "../session/server";
import { nodesOf, select, selectedNodes, type Studio, studio, update } from "../session/store";
import type { MenuItem } from "../widgets/Menu";
import type { Point } from "../widgets/overlay";
import { showHelp } from "./Help";
import { save, saveAs } from "./saving";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** The first is the one that is shown. */
  keys?: string[];
  enabled?: (state: Studio) => boolean;
  /** Of a command that switches something on and off. */
  pressed?: (state: Studio) => boolean;
  /** What it would do now. */
  detail?: (state: Studio) => string | undefined;
  /** `at` is where a menu would open. */
  run: (at: Point) => unknown;
}

const readable = (state: Studio) => state.readable;
const anySelected = (state: Studio) => state.selected.length > 0;

/** Whether one node is selected, and it passes the test. */
function only(test: (node: GraphNode, state: Studio) => boolean = () => true) {
  return (state: Studio) =>
    state.selected.length === 1 && selectedNodes(state).some((node) => test(node, state));
}

function onNode(action: (node: GraphNode) => unknown) {
  return { enabled: only(), run: () => selectedNodes().map(action) };
}

const kTable = {
  save: { label: "Save", icon: Save, keys: ["Ctrl+S"], run: save },
  saveAs: { label: "Save as…", icon: SaveAll, keys: ["Ctrl+Shift+S"], run: saveAs },
  undo: {
    label: "Undo",
    icon: Undo2,
    keys: ["Ctrl+Z"],
    enabled: ({ file }) => Boolean(file?.undo),
    detail: ({ file }) => file?.undo,
    run: () => request("undo", {}),
  },
  redo: {
    label: "Redo",
    icon: Redo2,
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    enabled: ({ file }) => Boolean(file?.redo),
    detail: ({ file }) => file?.redo,
    run: () => request("redo", {}),
  },
  add: {
    label: "Add node",
    icon: Plus,
    keys: ["A"],
    enabled: readable,
    run: (at) => openLibrary(at),
  },
  input: {
    label: "Add input",
    icon: TextCursorInput,
    keys: ["I"],
    enabled: readable,
    run: addInput,
  },
  import: { label: "Import", icon: Import, enabled: readable, run: importFile },
  arrange: {
    label: "Lay out",
    icon: Workflow,
    keys: ["L"],
    enabled: ({ nodes }) => nodes.size > 0,
    run: actions.arrange,
  },
  find: { label: "Find node", icon: Search, keys: ["/"], run: actions.findNode },
  frame: {
    label: "Fit to view",
    icon: Maximize,
    keys: ["F"],
    run: () => frame(anySelected(studio()) ? studio().selected : undefined),
  },
  selectAll: {
    label: "Select all",
    icon: SquareDashed,
    keys: ["Ctrl+A"],
    run: () => select(nodesOf(studio().nodes, studio().scope).map((node) => node.id)),
  },
  open: {
    label: "Open subgraph",
    icon: CornerDownRight,
    keys: ["E"],
    ...onNode(actions.open),
    enabled: only(actions.canOpen),
  },
  preview: {
    label: "Preview this node",
    icon: Eye,
    keys: ["P"],
    ...onNode(actions.togglePreview),
    pressed: only((node, { nodes }) => nodeAt(preview.view().show, nodes) === node),
  },
  output: {
    label: "Make it the output",
    icon: Flag,
    keys: ["O"],
    ...onNode(actions.toggleOutput),
    pressed: only((node, { scopes }) => scopes.some(({ output }) => output === node.id)),
  },
  rename: { label: "Rename…", icon: Pencil, keys: ["F2"], ...onNode(actions.rename) },
  duplicate: {
    label: "Duplicate",
    icon: Copy,
    keys: ["Ctrl+D"],
    enabled: anySelected,
    run: () => applyAndSelect([{ op: "duplicate", nodes: studio().selected }]),
  },
  group: {
    label: "Make a subgraph…",
    icon: Boxes,
    keys: ["Ctrl+G"],
    enabled: anySelected,
    run: actions.group,
  },
  block: {
    label: "Block, or unblock",
    icon: Ban,
    keys: ["B"],
    enabled: anySelected,
    run: () => actions.toggleState("blocking"),
  },
  hold: {
    label: "Hold its output, or release it",
    icon: Pause,
    keys: ["H"],
    enabled: anySelected,
    run: () => actions.toggleState("hasNoEffect"),
  },
  remove: {
    label: "Delete",
    icon: Trash2,
    keys: ["Delete", "Backspace"],
    enabled: (state) => anySelected(state) || state.selectedWires.length > 0,
    run: actions.removeSelection,
  },
  text: {
    label: "YAML",
    icon: FileCode,
    keys: ["Y"],
    pressed: ({ showsText }) => showsText,
    run: () => update({ showsText: !studio().showsText }),
  },
  help: {
    label: "Shortcuts",
    icon: CircleHelp,
    keys: ["?"],
    run: (): void => showHelp(Object.values(kCommands)),
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof kTable;
export const kCommands: Record<CommandName, Command> = kTable;

export const kCanvasMenu: CommandName[] = [
  "add",
  "input",
  "import",
  "arrange",
  "find",
  "frame",
  "selectAll",
];
export const kNodeMenu: CommandName[] = [
  "open",
  "preview",
  "output",
  "rename",
  "duplicate",
  "group",
  "block",
  "hold",
  "remove",
];

export function isEnabled({ enabled }: Command, state: Studio = studio()): boolean {
  return state.connection === "open" && (enabled?.(state) ?? true);
}

export function commandItems(names: CommandName[], at: Point): MenuItem[] {
  return names
    .map((name) => kCommands[name])
    .filter((command) => isEnabled(command))
    .map(({ label, keys, run, pressed }) => ({
      label: pressed?.(studio()) ? `✓ ${label}` : label,
      hint: keys?.[0],
      run: () => run(at),
    }));
}
