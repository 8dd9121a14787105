import { X } from "lucide-react";
import { useEffect } from "react";

import { request } from "../session/server";
import { update, useStudio } from "../session/store";
import { IconButton } from "../widgets/controls";
import { Dialog } from "../widgets/Dialog";
import { download } from "./saving";

const kNoticeMs = 4000;

const dismiss = () => update({ message: undefined });

/** A notice fades. A refusal stays until the next request. */
export function Message() {
  const message = useStudio((state) => state.message);
  useEffect(() => {
    if (message?.kind !== "notice") return;
    const timer = setTimeout(dismiss, kNoticeMs);
    return () => clearTimeout(timer);
  }, [message]);
  if (!message) return null;
  return (
    <div
      className={`message ${message.kind}`}
      role={message.kind === "refusal" ? "alert" : "status"}
    >
      <span>{message.text}</span>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function Conflict({ name }: { name: string }) {
  const keep = (which: "disk" | "ours") => () => void request("resolve", { keep: which });
  return (
    <Dialog title="The file has changed on disk">
      <p>
        Something else has changed <b>{name}</b>, and you have unsaved edits here.
      </p>
      <p className="muted">
        If you load the file, Undo brings your edits back. If you keep them, the next Save replaces
        the file.
      </p>
      <div className="buttons">
        <button onClick={keep("disk")}>Load the file</button>
        <button onClick={keep("ours")}>Keep my edits</button>
      </div>
    </Dialog>
  );
}

export function Lost() {
  const rescuable = useStudio(({ file, text }) => file?.dirty === true && text !== undefined);
  return (
    <Dialog title="The connection is lost">
      <p>
        Trying again. If <code>traxlab studio</code> has stopped, start it again and open the new
        address that it prints.
      </p>
      {rescuable && (
        <div className="buttons">
          <button className="primary" onClick={download}>
            Download the unsaved text
          </button>
        </div>
      )}
    </Dialog>
  );
}
