import { type ReactNode, useEffect, useId, useRef } from "react";

import { closeOverlay, showOverlay } from "./overlay";

interface DialogProps {
  title: string;
  /** Without it, Escape does not close the dialog. */
  onCancel?: () => void;
  children: ReactNode;
}

export function Dialog({ title, onCancel, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onCancel={(event) => event.preventDefault()}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onCancel?.();
      }}
    >
      <h2 id={heading}>{title}</h2>
      {children}
    </dialog>
  );
}

interface Question {
  title: string;
  note?: string;
  /** With it, the dialog asks for a line of text. */
  field?: { label: string; value: string };
  action: string;
}

let asked = 0;

/** What was typed, or nothing if the user cancelled. */
export function ask({ title, note, field, action }: Question): Promise<string | undefined> {
  return new Promise((resolve) => {
    const answer = (text?: string) => {
      closeOverlay();
      resolve(text);
    };
    showOverlay(
      <Dialog key={++asked} title={title} onCancel={answer}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            answer(event.currentTarget.querySelector("input")?.value.trim() ?? "");
          }}
        >
          {note && <p>{note}</p>}
          {field && (
            <label>
              {field.label}
              <input defaultValue={field.value} required spellCheck={false} />
            </label>
          )}
          <div className="buttons">
            <button type="button" onClick={() => answer()}>
              Cancel
            </button>
            <button className="primary">{action}</button>
          </div>
        </form>
      </Dialog>,
    );
  });
}

export function askName(title: string, action: string, value = ""): Promise<string | undefined> {
  return ask({ title, action, field: { label: "Name", value } });
}
