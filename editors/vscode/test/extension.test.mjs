// XPVET names the binary. With SCREENSHOT set, a picture of the completion is saved there.
import process from "node:process";
import { test } from "node:test";

import { openDemo } from "./workbench.mjs";

test("in VS Code", async (context) => {
  const { page, configure } = await openDemo(context, { "xpvet.path": "/no/such/xpvet" });
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const seeNo = (selector, hasText) => page.locator(selector, { hasText }).waitFor({ state: "detached" });
  const enter = async (prefixed, choice) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(prefixed);
    await see(".quick-input-list .focused", choice);
    await page.keyboard.press("Enter");
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  };
  const run = (command) => enter(`>${command}`, command);
  // VS Code drops a request for a menu when new diagnostics arrive meanwhile, so the keys may have to be pressed again.
  const summon = async (keys, selector, hasText) => {
    for (let tries = 1; tries < 10; tries++) {
      await page.keyboard.press(keys);
      const row = page.locator(selector, { hasText }).first();
      if (await row.waitFor({ timeout: 6000 }).then(() => true, () => false)) return;
      await page.keyboard.press("Escape");
    }
    throw new Error(`${keys} did not show "${hasText}"`);
  };
  const quickFix = async (line, column, title) => {
    await enter(`:${line}:${column}`, `line ${line}`);
    await summon("Control+.", ".action-widget .monaco-list-row.focused", title);
    await page.keyboard.press("Enter");
  };
  const problem = ".markers-panel .monaco-list-row";

  await context.test("a binary that is missing is named, and a new setting is taken up", async () => {
    await see(".notification-list-item-message", "which is no program");
    await run("Notifications: Clear All Notifications");
    configure({ "xpvet.path": process.env.XPVET });
    await see(".statusbar-item", "xpvet: 1 unchecked");
  });

  await context.test("a finding is a problem", async () => {
    await run("View: Focus Problems");
    await see(problem, "XDatabase has no field `spec.regoin`");
  });

  await context.test("a patch path is completed", async () => {
    await enter(":29:37", "line 29");
    await page.keyboard.press("Shift+End");
    await page.keyboard.press("Delete");
    await page.keyboard.press("Backspace");
    await page.keyboard.type(".");
    await see(".suggest-widget .monaco-list-row", "claimRef");
    await page.keyboard.type("si");
    await see(".suggest-widget .monaco-list-row.focused", "size");
    await see(problem, "`spec.si`");
    if (process.env.SCREENSHOT) {
      await page.keyboard.press("Control+Space");
      await see(".suggest-details", "How much it can hold");
      await page.screenshot({ path: process.env.SCREENSHOT });
    }
    await page.keyboard.press("Enter");
    await see(".view-line", /fromFieldPath:\sspec\.size$/);
    await seeNo(problem, "`spec.si`");
  });

  await context.test("a quick fix is applied", async () => {
    await quickFix(27, 39, "Change to");
    await see(".view-line", /fromFieldPath:\sspec\.region$/);
    await seeNo(problem, "`spec.regoin`");
  });

  await context.test("a preview opens beside the Composition", async () => {
    await quickFix(8, 12, "XDatabase");
    await see(".view-line", /kind:\sXDatabase$/);
    await run("xpvet: Preview Rendered Resources");
    await page.locator(".editor-group-container").nth(1).locator(".view-line", { hasText: "NopResource" }).first().waitFor();
  });

  await context.test("what went unchecked is listed", async () => {
    await page.locator(".statusbar-item", { hasText: "unchecked" }).click();
    await see(".quick-input-list", "nop.crossplane.io");
    await page.keyboard.press("Escape");
  });
});
