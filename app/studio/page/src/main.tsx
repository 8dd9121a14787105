import { createRoot } from "react-dom/client";

import "./style/base.css";

const root = document.getElementById("studio");
if (root) createRoot(root).render(<main className="studio" />);
