import "./preview.css";

export { CostPanel } from "./CostPanel";
export { PreviewPanel } from "./PreviewPanel";
export { PreviewStore, useCost, usePreviewView } from "./store";
