import { useEffect } from "react";

import { useStudio } from "../session/store";
import { CommandButton } from "./CommandButton";

export function Toolbar() {
  const name = useStudio(({ file }) => file?.name ?? "");
  const folder = useStudio(({ file }) => file?.folder);
  const dirty = useStudio(({ file }) => file?.dirty ?? false);
  const revision = useStudio((state) => state.revision);
  useEffect(() => {
    document.title = `${dirty ? "• " : ""}${name} – traxlab studio`;
  }, [name, dirty]);
  return (
    <header className="toolbar" data-revision={revision}>
      <span className="brand">
        traxlab <span>studio</span>
      </span>
      <span className="file" title={folder}>
        {name}
      </span>
      <span className="dirty">{dirty && "unsaved"}</span>
      <CommandButton name="save" />
      <CommandButton name="saveAs" />
      <hr />
      <CommandButton name="undo" />
      <CommandButton name="redo" />
      <hr />
      <CommandButton name="add" labelled />
      <CommandButton name="input" labelled />
      <CommandButton name="import" labelled />
      <hr />
      <CommandButton name="arrange" labelled />
      <CommandButton name="find" labelled />
      <span className="gap" />
      <CommandButton name="text" labelled />
      <CommandButton name="help" />
    </header>
  );
}
