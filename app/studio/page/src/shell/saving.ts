import { connection, request } from "../session/server";
import { notify, refuse, studio } from "../session/store";
import { ask } from "../widgets/Dialog";

async function saveNamed(name: string, overwrite: boolean): Promise<void> {
  const reply = await connection.request("save", { name, overwrite });
  if (reply.ok) notify(`Saved ${studio().file?.name ?? name}.`);
  else if (!reply.exists) refuse(reply.error);
  else {
    const question = {
      title: "Replace the file?",
      note: `${name} already exists.`,
      action: "Replace",
    };
    if ((await ask(question)) !== undefined) await saveNamed(name, true);
  }
}

export async function saveAs(): Promise<void> {
  const { file } = studio();
  const name = await ask({
    title: "Save as",
    note: `In ${file?.folder ?? ""}`,
    field: { label: "File name", value: file?.name ?? "" },
    action: "Save",
  });
  if (name) await saveNamed(name, false);
}

export async function save(): Promise<void> {
  const { file } = studio();
  if (!file?.named) await saveAs();
  else if (await request("save", {})) notify(`Saved ${file.name}.`);
}

/** Through the browser, for when the server is gone. */
export function download(): void {
  const { text = "", file } = studio();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  link.download = file?.name ?? "scene.yaml";
  link.click();
  URL.revokeObjectURL(link.href);
}
