// The page's one connection, and the requests that go through it.
import { PreviewStore } from "../preview";
import type { Edit, NodeId, Requests } from "../protocol";
import { Connection, type Incoming } from "./connection";
import { notify, refuse, studio, takeModel, update } from "./store";

const kTextDelayMs = 200;

export const connection = new Connection(receive, () => update({ connection: "lost" }));
export const preview = new PreviewStore((message) => connection.send(message));

function receive(message: Incoming): void {
  if (message instanceof ArrayBuffer) {
    preview.receive(message);
    return;
  }
  switch (message.type) {
    case "model":
      takeModel(message);
      fetchTextSoon();
      break;
    case "library":
      update({ types: message.types, valueTypes: message.valueTypes });
      break;
    case "notice":
      notify(message.text);
      break;
    default:
      preview.receive(message);
  }
}

let textTimer: number | undefined;

/** The copy is for the text pane, and to rescue unsaved work if the server is killed. */
function fetchTextSoon(): void {
  clearTimeout(textTimer);
  textTimer = window.setTimeout(() => {
    void connection.request("text", {}).then((reply) => {
      if (reply.ok) update({ text: reply.text });
    });
  }, kTextDelayMs);
}

/** The answer, or else nothing, and the user is shown why. */
export async function request<Type extends keyof Requests>(
  type: Type,
  body: Requests[Type][0],
): Promise<Requests[Type][1] | undefined> {
  if (studio().message?.kind === "refusal") update({ message: undefined });
  const reply = await connection.request(type, body);
  if (reply.ok) return reply;
  refuse(reply.error);
  return undefined;
}

/** The nodes that were added or renamed, or nothing if the edits were refused. */
export async function apply(edits: Edit[], gesture?: string): Promise<NodeId[] | undefined> {
  return (await request("edit", { edits, gesture }))?.nodes;
}

/** For an edit whose outcome the caller does not need. */
export function edit(one: Edit, gesture?: string): void {
  void apply([one], gesture);
}

/** The edits of one gesture are undone together. */
export function newGesture(): string {
  return crypto.randomUUID();
}
