import * as vscode from "vscode";
import { LanguageClient, type StaticFeature } from "vscode-languageclient/node";

/** Templates go by many language names, depending on which other extensions are installed. */
const documentSelector = [
  { scheme: "file", pattern: "**/*.{yaml,yml,json,gotmpl,tmpl,tpl}" },
  { scheme: "untitled", language: "yaml" },
];

const asksForStatus: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { xpvetStatus: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export function settings(): object {
  const section = vscode.workspace.getConfiguration("xpvet");
  return { schemas: section.get("schemas"), crossplaneVersion: section.get("crossplaneVersion") };
}

export function createClient(command: string, outputChannel: vscode.LogOutputChannel): LanguageClient {
  const client = new LanguageClient(
    "xpvet",
    "xpvet",
    { command, args: ["lsp"] },
    { documentSelector, outputChannel, initializationOptions: settings },
  );
  client.registerFeature(asksForStatus);
  return client;
}
