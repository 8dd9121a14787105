// What both panels have.
import { Check, Copy, RotateCw } from "lucide-react";
import { useState } from "react";
import type { StatusMessage } from "./messages";
import type { PreviewStore } from "./store";

export function isBusy(status: StatusMessage | null): boolean {
  return status?.state === "running" || status?.state === "compiling";
}

export function Progress({ status }: { status: StatusMessage | null }) {
  const progress = status?.progress ?? 0;
  return (
    <div
      className="preview-progress"
      role="progressbar"
      aria-valuenow={Math.round(100 * progress)}
      data-state={status?.state}
    >
      <div
        style={{ width: `${100 * progress}%`, transitionDuration: `${status?.seconds ?? 0}s` }}
      />
    </div>
  );
}

export function Failure({ store, message }: { store: PreviewStore; message: string }) {
  return (
    <div className="preview-failure" role="alert">
      <pre>{message}</pre>
      <button onClick={() => store.retry()}>
        <RotateCw /> Try again
      </button>
    </div>
  );
}

export function CommandLine({ command, testId }: { command: string; testId: string }) {
  const [copied, setCopied] = useState("");
  const copy = () => void navigator.clipboard.writeText(command).then(() => setCopied(command));
  return (
    <div className="preview-command">
      <code data-testid={testId} title={command}>
        {command}
      </code>
      <button className="icon" title="Copy the command that gives this, once saved" onClick={copy}>
        {copied === command ? <Check /> : <Copy />}
      </button>
    </div>
  );
}

export function describeSize(size: { width: number; height: number; samples: number }): string {
  return `${size.width} × ${size.height}, ${size.samples} sample${size.samples === 1 ? "" : "s"}`;
}
