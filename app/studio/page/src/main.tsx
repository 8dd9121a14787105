import "@xyflow/react/dist/style.css";
import "./style/base.css";
import "./style/shell.css";
import "./style/graph.css";
import "./style/attributes.css";

import { createRoot } from "react-dom/client";

import { connection } from "./session/server";
import { studio } from "./session/store";
import { onKeyDown } from "./shell/keyboard";
import { Studio } from "./shell/Studio";

connection.open();
addEventListener("keydown", onKeyDown);
addEventListener("beforeunload", (event) => {
  if (studio().file?.dirty) event.preventDefault();
});

const root = document.getElementById("studio");
if (root) createRoot(root).render(<Studio />);
