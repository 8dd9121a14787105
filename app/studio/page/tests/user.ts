// What a user does and sees, through the pointer, the keyboard and the page alone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import type { Locator, Page } from "playwright-core";

import { kPatienceMs, type Running } from "./launch";

export type Point = [x: number, y: number];

/** Tries the check until it stops throwing. */
export async function eventually(check: () => unknown): Promise<void> {
  const deadline = Date.now() + kPatienceMs;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  assert(box);
  return box;
}

export async function centreOf(locator: Locator): Promise<Point> {
  const { x, y, width, height } = await boxOf(locator);
  return [x + width / 2, y + height / 2];
}

export class User {
  readonly page: Page;
  readonly inspector: Locator;

  constructor(readonly studio: Running) {
    this.page = studio.page;
    this.inspector = this.page.getByRole("complementary", { name: "Attributes" });
  }

  card(id: string): Locator {
    return this.page.locator(`[data-node="${id}"]`);
  }

  output(id: string): Locator {
    return this.card(id).locator("header .react-flow__handle");
  }

  row(id: string, key: string): Locator {
    return this.card(id).locator(`[data-key="${key}"]`);
  }

  wire(from: string, to: string): Locator {
    return this.page.locator(`.react-flow__edge[aria-label="${from} to ${to}"]`);
  }

  field(label: string): Locator {
    return this.inspector.getByRole("textbox", { name: label, exact: true });
  }

  button(label: string): Locator {
    return this.page.getByRole("button", { name: label, exact: true });
  }

  async revision(): Promise<number> {
    return Number(await this.page.locator(".toolbar").getAttribute("data-revision"));
  }

  /** Does something, and waits until the page has the edit that it makes. */
  async edits(action: () => Promise<unknown>): Promise<void> {
    const before = await this.revision();
    await action();
    await this.page.locator(`.toolbar:not([data-revision="${before}"])`).waitFor();
  }

  async press(keys: string): Promise<void> {
    await this.edits(() => this.page.keyboard.press(keys));
  }

  async click(label: string): Promise<void> {
    await this.edits(() => this.button(label).click());
  }

  /** On the screen, from the canvas's top left. */
  async onCanvas([x, y]: Point): Promise<Point> {
    const box = await boxOf(this.page.getByRole("region", { name: "Graph" }));
    return [box.x + x, box.y + y];
  }

  async menuItems(): Promise<string[]> {
    await this.page.getByRole("menu").waitFor();
    return this.page.getByRole("menuitem").locator(".label").allTextContents();
  }

  async choose(label: string): Promise<void> {
    await this.page.getByRole("menuitem", { name: label, exact: true }).click();
  }

  /** Takes a type from the open library by keyboard, and names the new node. */
  async take(type: string, name: string): Promise<void> {
    await this.page.getByRole("searchbox").fill(type);
    await this.press("Enter");
    await this.inspector.locator("code", { hasText: new RegExp(`^${type} `) }).waitFor();
    await this.type("Name", name);
    await this.page.locator(`.selected > [data-node$="${name}"]`).waitFor();
  }

  async add(type: string, name: string, at: Point): Promise<void> {
    await this.page.mouse.dblclick(...(await this.onCanvas(at)));
    await this.take(type, name);
  }

  async select(id: string): Promise<void> {
    await this.card(id).locator(".name").click();
    await this.page.locator(`.selected > [data-node="${id}"]`).waitFor();
  }

  async type(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.press("Enter");
  }

  /** Types over all that a code editor holds. */
  async rewrite(label: string, text: string): Promise<void> {
    await this.field(label).press("Control+a");
    await this.page.keyboard.press("Delete");
    await this.page.keyboard.insertText(text);
  }

  async pick(label: string, choice: string): Promise<void> {
    await this.edits(() =>
      this.inspector
        .getByLabel(label, { exact: true })
        .and(this.page.locator("select"))
        .selectOption(choice),
    );
  }

  /** Answers a dialog that asks for a name. */
  async answer(text: string): Promise<void> {
    await this.page.getByRole("dialog").getByRole("textbox").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async drag(from: Locator | Point, to: Locator | Point): Promise<void> {
    const point = async (end: Locator | Point) => (Array.isArray(end) ? end : centreOf(end));
    if (Array.isArray(from)) await this.page.mouse.move(...from);
    else await from.hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...(await point(to)), { steps: 4 });
    await this.page.mouse.up();
  }

  async connect(from: string, to: string, key: string): Promise<void> {
    await this.drag(this.output(from), this.row(to, key));
    await this.wire(from, `${to}.${key}`).waitFor({ state: "attached" });
  }

  async shows(label: string, value: string): Promise<void> {
    await eventually(async () => assert.equal(await this.field(label).inputValue(), value));
  }

  read(name: string): string {
    return readFileSync(join(this.studio.folder, name), "utf8");
  }

  /** The file's text, once it is saved. */
  async save(name = "scene.yaml"): Promise<string> {
    await this.page.keyboard.press("Control+s");
    await this.page.getByText("unsaved", { exact: true }).waitFor({ state: "detached" });
    return this.read(name);
  }

  /** Waits for the finished picture of the latest edit, and gives its red, green and blue bytes. */
  async picture(show = ""): Promise<Buffer> {
    const latest = `[data-revision="${await this.revision()}"][data-show="${show}"][data-final="true"]`;
    const bytes = await this.page
      .locator(`[data-testid="picture"]${latest}`)
      .evaluate((canvas: HTMLCanvasElement) => {
        const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        return [...(image?.data ?? [])].filter((_, index) => index % 4 !== 3).join();
      });
    return Buffer.from(bytes.split(",").map(Number));
  }

  /** Likewise for the simulated cycles. */
  async cycles(): Promise<number> {
    const panel = this.page.locator(
      `[data-testid="cost"][data-state="done"][data-revision="${await this.revision()}"]`,
    );
    return Number(await panel.getAttribute("data-cycles"));
  }
}
