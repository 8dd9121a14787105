// The messages between the studio's server and its page, as JSON on one WebSocket at /socket.
// The launch URL is /?token=TOKEN. Every request needs that token: give it to the socket as
// /socket?token=TOKEN, while the page's own files get it from a cookie.
//
// The server holds the YAML text, which is the truth. The page sends edits and draws what it is told.

/** A value as YAML would hold it. A string such as "$grain" or "#ff8000" means what it does there. */
export type Value = boolean | number | string | Value[] | { [key: string]: Value };

/**
 * "grain"; "paint/tint" or "post/effects/0" if it is written in place; "mottled|grit" inside the
 * subgraph "mottled". Inputs are nodes too, and so is "time" (or "mottled|time") once it is read.
 */
export type NodeId = string;

/** The name of one of the file's subgraphs, or "" for the top of the graph. */
export type Scope = string;

export type State = "normal" | "hasNoEffect" | "blocking";

// The model

export interface ValueType {
  /** "float3", "color[3]", "Field" */
  name: string;
  /** An opaque one can only be connected: a material, a BSDF, a field, a light, an object. */
  kind:
    | "bool"
    | "int"
    | "float"
    | "string"
    | "enum"
    | "color"
    | "vector"
    | "matrix"
    | "array"
    | "struct"
    | "texture"
    | "opaque"
    | "unknown";
  /** Components, columns or elements. An array that may have any length has none. */
  size?: number;
  element?: ValueType;
  /** Of an enum. */
  choices?: string[];
  /** Of a struct. */
  fields?: { name: string; type: ValueType }[];
}

export interface Keys {
  keys: { time: number; value: Value }[];
  interpolation: "linear" | "step" | "smooth" | "spline";
  repeat: "hold" | "loop" | "mirror";
}

/** One connection into an attribute. */
export interface Link {
  from: NodeId;
  /** The attribute of `from` that is read, if it is not the output. */
  attribute?: string;
  /** Fields, elements and a swizzle: "mask", "cell.xy0". Empty for the whole. */
  steps: string;
  /** `@previous`: of the frame before. */
  previous?: boolean;
  /** As written, without the `$`. Empty for a node written in place. */
  path: string;
  /** The key that disconnects just this: "tint", "tint.g", "fields/1". Code's own have none. */
  key?: string;
}

export interface Attribute {
  key: string;
  type: ValueType;
  /**
   * What the file gives it: nothing; a value; keys; one connection; a list or struct with
   * connections in it; or an MDL expression.
   */
  given: "default" | "value" | "keys" | "link" | "parts" | "code";
  /**
   * Its value at time 0, or its default, where that is a constant. A vector or colour is always a
   * list of numbers, and colours are linear. For 'parts' it is as written: ["$uv", 0.5].
   */
  value?: Value;
  /** The YAML as it is written, if it is given. */
  text?: string;
  keys?: Keys;
  /** With those of its parts, and of keys such as "tint.g". */
  links: Link[];
  /** Keys such as "tint.g", which replace components. */
  overrides?: { key: string; text: string }[];
  /** The default in words: "0.5", "as roughness", "uv()". Absent if it must be given. */
  default?: string;
  /** The node's preset decides it, whatever it is given. */
  fromPreset?: boolean;

  // From annotations.
  label?: string;
  description?: string;
  /** Outermost first. */
  group?: string[];
  hardRange?: [Value, Value];
  softRange?: [Value, Value];
  hidden?: boolean;
  /** `ui_order`: lower comes first, within its group. */
  order?: number;
  /** Such as "color" for a float4, and "model" for the name of a model's file. */
  usage?: string;
  /** Changing it compiles new code. */
  variation?: boolean;
}

export type Preset = string | { from: string; to: string; blend: Value };

export interface GraphNode {
  id: NodeId;
  scope: Scope;
  /** Without the scope. */
  name: string;
  /** A host node is a pass, an object or a layer. An unknown one has a type that nothing defines. */
  kind: "function" | "host" | "code" | "subgraph" | "input" | "time" | "unknown";
  /** "noise", "code", "input" */
  type: string;
  category: string;
  description: string;
  /** Of kind 'unknown' while errors hide it. */
  output: ValueType;
  /** The node that it is written in, if it is written in place. */
  holder?: NodeId;
  at?: [number, number];
  /** An input has one, "value". A code node has its variables. */
  attributes: Attribute[];
  /** At time 0. */
  state: State;
  stateKeys?: Keys;
  /** Of a code node, or of one such as custom_sdf. */
  code?: string;
  returns?: string;
  /** What the code reads as `$|path$`. */
  codeLinks?: Link[];
  presets?: { name: string; values: { [key: string]: Value } }[];
  preset?: Preset;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  file: string;
  /** From 1; 0 if there is no place. */
  line: number;
  column: number;
  node?: NodeId;
  /** An attribute's key, or "code". */
  key?: string;
  /** The place within the node's code or the attribute's expression, from 1. */
  codeLine?: number;
  codeColumn?: number;
}

export interface ScopeInfo {
  name: Scope;
  description: string;
  /** The node that its `output` names. */
  output?: NodeId;
}

export interface NodeType {
  name: string;
  /** "subgraphs" for the file's own and those that it imports. */
  category: string;
  description: string;
  /** The names of the types that it may give. */
  outputs: string[];
  attributes: string[];
}

export interface FileState {
  /** Within the scene's folder. */
  name: string;
  folder: string;
  /** False until it has a name of the user's choosing: then Save must ask for one. */
  named: boolean;
  dirty: boolean;
  /** The file has changed on disk and there are unsaved edits too: ask, and send `resolve`. */
  conflict: boolean;
  /** What undo and redo would do, such as "set grain.scale"; empty if nothing. */
  undo: string;
  redo: string;
}

// Edits

/** An attribute, or a part of one: "tint", "tint.g", "fields/1", and "fields/+" for one more. */
export interface Slot {
  node: NodeId;
  key: string;
}

export type Edit =
  /**
   * `type` is a NodeType's name, or "code". The server picks a free name if none is given. It
   * connects the node's output to `feeds`, and `reads` to the first attribute that takes it.
   */
  | {
      op: "add";
      type: string;
      scope?: Scope;
      name?: string;
      at?: [number, number];
      values?: { [key: string]: Value };
      feeds?: Slot;
      reads?: NodeId;
    }
  | {
      op: "addInput";
      type: string;
      scope?: Scope;
      name?: string;
      value?: Value;
      at?: [number, number];
    }
  /** The nodes become a subgraph, and one use of it. What they read from outside becomes inputs. */
  | { op: "group"; nodes: NodeId[]; name?: string }
  /** Refused while a node uses it. */
  | { op: "removeSubgraph"; name: string }
  /** What read it goes back to its default. */
  | { op: "remove"; node: NodeId }
  /** Every reference follows. A node written in place becomes one of its own. */
  | { op: "rename"; node: NodeId; name: string }
  /** Connections among the nodes go to the copies. */
  | { op: "duplicate"; nodes: NodeId[] }
  /**
   * Any key of a node, and an input's "value", "range" and "description". A new key of a code node
   * is a new variable. Give `value`, or `text` for YAML that the user typed.
   */
  | ({ op: "set"; value?: Value; text?: string } & Slot)
  | ({ op: "reset" } & Slot)
  /**
   * `steps` is a Choice's, and may name an attribute. Connecting one element to a whole array
   * appends it. Refused, with the reason, for a mismatch or a cycle.
   */
  | ({ op: "connect"; from: NodeId; steps?: string; previous?: boolean } & Slot)
  /** A node written in place there becomes one of its own. */
  | ({ op: "disconnect" } & Slot)
  /** An input and the clock have no place in the file: the server only remembers theirs. */
  | { op: "move"; node: NodeId; at: [number, number] }
  | { op: "state"; node: NodeId; state: State }
  /** Never refused: its errors come as problems. */
  | { op: "code"; node: NodeId; code: string }
  /** The key may be "state". */
  | ({ op: "keys" } & Slot & Keys)
  /** Null takes none. */
  | { op: "preset"; node: NodeId; preset: Preset | null }
  /** Keeps the node's present values under that name. */
  | { op: "savePreset"; node: NodeId; name: string }
  | { op: "removePreset"; node: NodeId; name: string }
  /** Null leaves it to the last node. */
  | { op: "output"; scope?: Scope; node: NodeId | null }
  /** An MDL file, a `::module` or a graph. */
  | { op: "import"; name: string }
  /** The whole text, as typed. Never refused. */
  | { op: "text"; text: string };

/** One way to read a node. */
export interface Choice {
  from: NodeId;
  /** "", "r", "xy0", "mask", or an attribute such as "translate" */
  steps: string;
  type: string;
  /** Only as `@previous`, since it would close a cycle. */
  previous?: boolean;
}

/** Each request, and what a reply that is `ok` has besides. */
export interface Requests {
  /**
   * All or nothing, and one step to undo. Successive requests with the same `gesture` are one step
   * too: give each drag a new one. `nodes` are those that were added or renamed.
   */
  edit: [{ edits: Edit[]; gesture?: string }, { nodes: NodeId[] }];
  undo: [object, object];
  redo: [object, object];
  /** With a `name`, Save As. Refused with `exists` if that would overwrite, unless `overwrite`. */
  save: [{ name?: string; overwrite?: boolean }, object];
  /** After a conflict: take the disk's text (which can be undone), or keep ours, to be saved. */
  resolve: [{ keep: "disk" | "ours" }, object];
  /** The ways to connect one node to the slot, best first. `reason` says why the whole cannot. */
  choices: [Slot & { from: NodeId }, { choices: Choice[]; reason: string }];
  /** For the picker: all that can be connected to the slot, and the types of node that could. */
  sources: [Slot, { choices: Choice[]; types: string[] }];
  /** While a wire is dragged: the attributes that could read the node, and the types of node. */
  targets: [{ from: NodeId }, { slots: Slot[]; types: string[] }];
  /** The files under the scene's folder that have one of these endings, such as ".png". */
  files: [{ endings: string[] }, { files: string[] }];
  text: [object, { text: string }];
}

export type Request = {
  [Type in keyof Requests]: { type: Type; id: number } & Requests[Type][0];
}[keyof Requests];

// From the server

/** Follows the `model` that its request caused, except in a drag, whose models come a little later. */
export type Reply<Type extends keyof Requests = keyof Requests> = { type: "reply"; id: number } & (
  ({ ok: true } & Requests[Type][1]) | { ok: false; error: string; exists?: boolean }
);

/** The first has `reset` and every node. Later ones have only the nodes that changed. */
export interface ModelMessage {
  type: "model";
  reset: boolean;
  /** Rises with every change of the text. */
  revision: number;
  nodes: GraphNode[];
  removed: NodeId[];
  scopes: ScopeInfo[];
  problems: Problem[];
  /** False if the text is not YAML, or no graph: then only the 'text' edit works. */
  readable: boolean;
  file: FileState;
}

/** Comes before the first model, and again when the imports or subgraphs change. */
export interface LibraryMessage {
  type: "library";
  types: NodeType[];
  /** What an input may be. */
  valueTypes: string[];
}

/** Something to tell the user, such as that the file was reloaded. */
export interface NoticeMessage {
  type: "notice";
  text: string;
}

export type ServerMessage = Reply | ModelMessage | LibraryMessage | NoticeMessage;
