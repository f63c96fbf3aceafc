// VS Code as code-server, with the packaged extension, in Chromium. Everything stays on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";

import { chromium } from "playwright-core";
import which from "which";

const here = import.meta.dirname;

/** Opens a copy of the demo project. `test` ends the programs when it ends. */
export async function openDemo(test, settings) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "xpvet-vscode-"));
  const project = path.join(home, "demo");
  fs.cpSync(path.join(here, "../../../testdata/demo"), project, { recursive: true });
  fs.mkdirSync(path.join(home, "data/User"), { recursive: true });
  fs.writeFileSync(path.join(home, "data/User/settings.json"), JSON.stringify(quiet));
  fs.mkdirSync(path.join(project, ".vscode"));
  const configure = (own) => fs.writeFileSync(path.join(project, ".vscode/settings.json"), JSON.stringify(own));
  configure(settings);

  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home, XPVET_CACHE_DIR: path.join(home, "cache") };
  const common = [
    ...["--config", path.join(home, "config.yaml"), "--user-data-dir", path.join(home, "data")],
    ...["--extensions-dir", path.join(home, "extensions"), "--disable-telemetry", "--disable-update-check"],
  ];
  execFileSync("code-server", [...common, "--install-extension", path.join(here, "../xpvet.vsix")], { env });
  const serve = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy", "--disable-workspace-trust"];
  const server = spawn("code-server", [...common, ...serve], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  test.after(async () => {
    // Its children outlive it, so the whole group is ended.
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const address = await listeningAddress(server);

  const browser = await chromium.launch({
    executablePath: await which("chromium"),
    args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  test.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1180, height: 760 } });
  page.setDefaultTimeout(90_000);
  const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${project}/composition.yaml`]]);
  await page.goto(`${address}?folder=${encodeURIComponent(project)}&payload=${encodeURIComponent(payload)}`);
  return { page, configure };
}

async function listeningAddress(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened");
}

const quiet = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
