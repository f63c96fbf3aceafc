import * as vscode from "vscode";
import { DidChangeConfigurationNotification, type LanguageClient } from "vscode-languageclient/node";

import { findBinary } from "./binary";
import { createClient, settings } from "./client";
import { type Status, StatusView } from "./status";

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const status = new StatusView();
  const log = vscode.window.createOutputChannel("xpvet", { log: true });
  // Restarts wait for each other, or two servers could be left running.
  let started = Promise.resolve();
  const restart = (): Promise<void> => (started = started.then(() => start(context, status, log)));

  context.subscriptions.push(
    status,
    log,
    vscode.commands.registerCommand("xpvet.restart", restart),
    vscode.commands.registerCommand("xpvet.showUnchecked", () => status.showList()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("xpvet.path")) {
        await restart();
      } else if (event.affectsConfiguration("xpvet")) {
        await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { xpvet: settings() } });
      }
    }),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}

async function start(context: vscode.ExtensionContext, status: StatusView, log: vscode.LogOutputChannel): Promise<void> {
  try {
    await deactivate();
    client = createClient(await findBinary(context), log);
    client.onNotification("xpvet/status", (update: Status) => {
      status.update(update);
    });
    await client.start();
  } catch (failure) {
    const message = failure instanceof Error ? failure.message : String(failure);
    status.update({ unchecked: [], errors: [message] });
    void offerSettings(message);
  }
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "xpvet.path");
  }
}
