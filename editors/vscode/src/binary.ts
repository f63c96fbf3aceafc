import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

/** The setting, else the bundled binary, else the one on PATH. Throws an error that tells how to get one. */
export async function findBinary(context: vscode.ExtensionContext): Promise<string> {
  const chosen = vscode.workspace.getConfiguration("xpvet").get<string>("path", "");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const candidates = chosen
    ? [path.basename(chosen) === chosen ? chosen : path.resolve(folder, chosen)]
    : [context.asAbsolutePath(path.join("server", "xpvet")), "xpvet"];
  for (const candidate of candidates) {
    const found = await which(candidate, { nothrow: true });
    if (found !== null) {
      return found;
    }
  }
  throw new Error(
    chosen
      ? `The setting xpvet.path is "${chosen}", which is no program.`
      : 'xpvet is not installed. Run "cargo install --locked --path crates/xpvet" in a clone of it, or set xpvet.path.',
  );
}
