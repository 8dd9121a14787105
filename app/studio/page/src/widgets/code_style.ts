import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import type { StringStream } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

function words(text: string): Record<string, boolean> {
  return Object.fromEntries(text.split(" ").map((word) => [word, true]));
}

const mdl = clike({
  name: "mdl",
  keywords: words("if else for while do switch case default break continue return let in const"),
  types: words(
    "auto bool int float double color string int2 int3 int4 float2 float3 float4 float3x3 float4x4",
  ),
  blockKeywords: words("if else for while do switch"),
  atoms: words("true false"),
  hooks: { $: (stream: StringStream) => (stream.match(/^\|[^$]*\$/) ? "link" : false) },
});

export const kLanguages = { mdl: StreamLanguage.define(mdl), yaml: StreamLanguage.define(yaml) };

export const kCodeStyle = [
  EditorView.theme(
    {
      "&": { height: "100%", background: "var(--paper)", fontSize: "12px" },
      "&.cm-focused": { outline: "none" },
      ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", scrollbarWidth: "thin" },
      ".cm-content": { minHeight: "56px", caretColor: "var(--ink)" },
      ".cm-gutters": { border: "none", color: "#5d677b", background: "var(--paper)" },
      ".cm-tooltip": { border: "1px solid var(--rule)", background: "var(--raised)" },
      ".cm-lintRange-error": { backgroundColor: "#ff758530" },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "#c79bff" },
      { tag: [tags.typeName, tags.atom], color: "#7cc4ff" },
      { tag: tags.number, color: "#f2b84b" },
      { tag: tags.string, color: "#9ad58b" },
      { tag: tags.link, color: "#4fd6c0" },
      { tag: [tags.comment, tags.meta], color: "#7d879b" },
    ]),
  ),
];
