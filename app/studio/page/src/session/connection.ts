import type { PreviewMessage } from "../preview/messages";
import type { Reply, Requests, ServerMessage } from "../protocol";

export type Incoming = Exclude<ServerMessage, Reply> | PreviewMessage | ArrayBuffer;

const kRetryMs = 1000;
const kLost = "The connection to traxlab studio is lost.";

/** The socket to the server. It pairs replies with requests, and reconnects by itself. */
export class Connection {
  private socket?: WebSocket;
  private nextId = 1;
  private readonly waiting = new Map<number, (reply: Reply) => void>();

  constructor(
    private readonly receive: (message: Incoming) => void,
    private readonly onLost: () => void,
  ) {}

  open(): void {
    const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => this.route(event.data);
    socket.onclose = () => {
      for (const id of this.waiting.keys()) this.fail(id);
      this.onLost();
      setTimeout(() => this.open(), kRetryMs);
    };
    this.socket = socket;
  }

  /** Whether it went. */
  send(message: object): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  /** Never rejects: without a connection, the reply is a refusal. */
  request<Type extends keyof Requests>(type: Type, body: Requests[Type][0]): Promise<Reply<Type>> {
    return new Promise((resolve) => {
      const id = this.nextId++;
      this.waiting.set(id, resolve as (reply: Reply) => void);
      if (!this.send({ type, id, ...body })) this.fail(id);
    });
  }

  private route(data: string | ArrayBuffer): void {
    const message = typeof data === "string" ? (JSON.parse(data) as Incoming | Reply) : data;
    if ("type" in message && message.type === "reply") this.answer(message);
    else this.receive(message);
  }

  private fail(id: number): void {
    this.answer({ type: "reply", id, ok: false, error: kLost });
  }

  private answer(reply: Reply): void {
    this.waiting.get(reply.id)?.(reply);
    this.waiting.delete(reply.id);
  }
}
