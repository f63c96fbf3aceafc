import * as vscode from "vscode";
import { LanguageClient, type Middleware, type StaticFeature } from "vscode-languageclient/node";

/** Templates go by many language names, depending on which other extensions are installed. */
const documentSelector = [
  { scheme: "file", pattern: "**/*.{yaml,yml,json,gotmpl,gotpl,tmpl,tpl}" },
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

const middleware: Middleware = {
  // From the command palette, a preview is of the object under the cursor.
  executeCommand(command, given, next): unknown {
    const editor = vscode.window.activeTextEditor;
    if (command !== "xpvet.preview" || given.length > 0 || editor === undefined) {
      return next(command, given);
    }
    const { line, character } = editor.selection.active;
    return next(command, [{ textDocument: { uri: editor.document.uri.toString() }, position: { line, character } }]);
  },
  window: {
    async showDocument({ uri }) {
      const placement = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      await vscode.window.showTextDocument(vscode.Uri.parse(uri), placement);
      return { success: true };
    },
  },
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
    { documentSelector, outputChannel, middleware, initializationOptions: settings },
  );
  client.registerFeature(asksForStatus);
  return client;
}
