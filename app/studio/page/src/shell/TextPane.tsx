import { useMemo } from "react";

import { edit } from "../session/server";
import { useStudio } from "../session/store";
import { CodeEditor } from "../widgets/CodeEditor";

/** The file's own text, to read or to type in. */
export function TextPane() {
  const text = useStudio((state) => state.text);
  const name = useStudio((state) => state.file?.name ?? "");
  const problems = useStudio((state) => state.problems);
  const marks = useMemo(
    () => problems.filter(({ file, line }) => line > 0 && `/${file}`.endsWith(`/${name}`)),
    [problems, name],
  );
  if (text === undefined) return null;
  // The editor's lines end in LF alone.
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  return (
    <section className="text-pane">
      <CodeEditor
        label="YAML"
        language="yaml"
        value={text.replaceAll("\r\n", "\n")}
        marks={marks}
        onChange={(typed, gesture) =>
          edit({ op: "text", text: typed.replaceAll("\n", ending) }, gesture)
        }
      />
    </section>
  );
}
