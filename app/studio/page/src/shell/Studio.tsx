import { ReactFlowProvider } from "@xyflow/react";
import { useShallow } from "zustand/react/shallow";

import { Inspector } from "../attributes/Inspector";
import { GraphView } from "../graph/GraphView";
import { ownerOf } from "../graph/paths";
import { reveal } from "../graph/view";
import { CostPanel, PreviewPanel } from "../preview";
import { preview } from "../session/server";
import { nodesOf, studio, useStudio } from "../session/store";
import { Conflict, Lost, Message } from "./alerts";
import { Problems } from "./Problems";
import { Splitter } from "./Splitter";
import { TextPane } from "./TextPane";
import { Toolbar } from "./Toolbar";

function revealPath(path: string): void {
  const node = ownerOf(path, studio().nodes);
  if (node) reveal(node.id);
}

function Results() {
  const choices = useStudio(useShallow(({ nodes }) => nodesOf(nodes, "").map((node) => node.name)));
  return (
    <aside className="results" aria-label="Preview and cost">
      <PreviewPanel store={preview} choices={choices} />
      <CostPanel store={preview} onSelectNode={revealPath} />
    </aside>
  );
}

function Workspace() {
  const scope = useStudio((state) => state.scope);
  const showsText = useStudio((state) => state.showsText);
  return (
    <main className="workspace">
      <Splitter side="left" />
      <Splitter side="right" />
      <ReactFlowProvider key={scope}>
        <GraphView />
      </ReactFlowProvider>
      {showsText && <TextPane />}
      <Problems />
      <Message />
    </main>
  );
}

function Overlays() {
  const overlay = useStudio((state) => state.overlay);
  const lost = useStudio((state) => state.connection === "lost");
  const conflicting = useStudio(({ file }) => (file?.conflict ? file.name : undefined));
  if (lost) return <Lost />;
  return conflicting === undefined ? overlay : <Conflict name={conflicting} />;
}

export function Studio() {
  const opened = useStudio((state) => state.file !== undefined);
  return (
    <div className="studio">
      <Toolbar />
      {opened && (
        <>
          <Inspector />
          <Workspace />
          <Results />
        </>
      )}
      <Overlays />
    </div>
  );
}
