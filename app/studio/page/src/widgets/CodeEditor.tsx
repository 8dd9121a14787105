import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";

import { newGesture } from "../session/server";
import { kCodeStyle, kLanguages } from "./code_style";

export interface Mark {
  severity: "error" | "warning";
  message: string;
  /** From 1. */
  line: number;
  column: number;
}

interface CodeEditorProps {
  label: string;
  language: keyof typeof kLanguages;
  value: string;
  marks: Mark[];
  complete?: CompletionSource;
  /** When typing pauses or the editor is left. One stretch of typing is one gesture. */
  onChange: (text: string, gesture: string) => void;
}

const kPauseMs = 350;

function diagnostic(doc: Text, { severity, message, ...place }: Mark): Diagnostic {
  const line = doc.line(Math.min(Math.max(place.line, 1), doc.lines));
  const column = Math.max(Math.min(place.column, line.length) - 1, 0);
  const word = /^(\$\|[^$]*\$|[\w.]+|.?)/.exec(line.text.slice(column))?.[0] ?? "";
  return { severity, message, from: line.from + column, to: line.from + column + word.length };
}

/** Replaces only what differs, so that the cursor and the scroll position stay. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old.trimEnd() === text.trimEnd()) return;
  let from = 0;
  while (from < old.length && old[from] === text[from]) ++from;
  let tail = 0;
  const room = Math.min(old.length, text.length) - from;
  while (tail < room && old.at(-1 - tail) === text.at(-1 - tail)) ++tail;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

/** An editor, and what has been typed in it that the server has not seen. */
class Editing {
  readonly view: EditorView;
  /** From the first keystroke until it is left, the editor is ahead of the server. */
  gesture?: string;
  private timer?: number;

  constructor(
    root: ShadowRoot,
    public props: CodeEditorProps,
  ) {
    this.view = new EditorView({
      root,
      parent: root,
      doc: props.value,
      extensions: [
        kCodeStyle,
        kLanguages[props.language],
        lineNumbers(),
        history(),
        bracketMatching(),
        props.complete ? autocompletion({ override: [props.complete], icons: false }) : [],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": props.label }),
        EditorView.domEventObservers({ blur: () => this.leave() }),
        EditorView.updateListener.of(({ transactions }) => {
          const own = transactions.filter((each) => !each.annotation(Transaction.remote));
          if (own.some((each) => each.docChanged)) this.typed();
        }),
      ],
    });
  }

  leave(): void {
    this.send();
    this.gesture = undefined;
  }

  private typed(): void {
    this.gesture ??= newGesture();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.send(), kPauseMs);
  }

  private send(): void {
    if (this.timer === undefined || this.gesture === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.props.onChange(this.view.state.doc.toString(), this.gesture);
  }
}

export function CodeEditor(props: CodeEditorProps) {
  const { value, marks } = props;
  const host = useRef<HTMLDivElement>(null);
  const [first] = useState(props);
  const editing = useRef<Editing>(undefined);

  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror needs no <style> element, which the server's policy forbids.
    const made = new Editing(host.current.attachShadow({ mode: "open" }), first);
    editing.current = made;
    return () => {
      made.leave();
      made.view.destroy();
    };
  }, [first]);

  useEffect(() => {
    if (editing.current) editing.current.props = props;
  });

  useEffect(() => {
    if (editing.current && !editing.current.gesture) replaceText(editing.current.view, value);
  }, [value]);

  useEffect(() => {
    const view = editing.current?.view;
    if (!view) return;
    const diagnostics = marks.map((mark) => diagnostic(view.state.doc, mark));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [marks, value]);

  return <div ref={host} className="code-editor" />;
}
