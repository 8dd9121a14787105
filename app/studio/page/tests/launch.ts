// Starts `traxlab studio` in a folder of its own, and opens its page in headless Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { type Browser, chromium, type Page } from "playwright-core";

const [, , command, source] = process.argv;
if (command === undefined || source === undefined) {
  throw new Error("Give the traxlab command and the source folder.");
}
export const kTraxlab = resolve(command);
export const kSource = resolve(source);

/** No test waits for a time to pass. This only ends one that has failed. */
export const kPatienceMs = Number(process.env.TRAXLAB_TEST_PATIENCE ?? 240) * 1000;

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export interface Scene {
  /** The file to open, if any. */
  open?: string;
  /** Texts by name, to write first. */
  files?: Record<string, string>;
  /** A folder of workloads/examples, to copy first. */
  examples?: string;
}

export interface Running {
  folder: string;
  server: ChildProcess;
  page: Page;
  /** What the page threw or logged as an error. */
  errors: string[];
  stop: () => Promise<void>;
}

async function addressOf(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const address = /http:\/\/\S+/.exec(line)?.[0];
    if (address !== undefined) return address;
  }
  throw new Error("traxlab studio printed no address.");
}

export async function launch(browser: Browser, scene: Scene): Promise<Running> {
  const folder = mkdtempSync(join(tmpdir(), "traxlab studio "));
  if (scene.examples !== undefined) {
    cpSync(join(kSource, "workloads/examples", scene.examples), folder, { recursive: true });
  }
  for (const [name, text] of Object.entries(scene.files ?? {}))
    writeFileSync(join(folder, name), text);

  const server = spawn(kTraxlab, ["studio", ...(scene.open ? [scene.open] : [])], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const page = await browser.newPage({ viewport: { width: 1500, height: 860 } });
  const errors: string[] = [];
  page.setDefaultTimeout(kPatienceMs);
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  async function stop() {
    await page.close();
    server.kill("SIGTERM");
    await exited;
    rmSync(folder, { recursive: true });
  }
  try {
    await page.goto(await addressOf(server.stdout));
    await page.getByRole("region", { name: "Graph" }).waitFor();
  } catch (error) {
    await stop();
    throw error;
  }
  return { folder, server, page, errors, stop };
}
