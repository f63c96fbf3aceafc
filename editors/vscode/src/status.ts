import * as vscode from "vscode";

/** The notification `xpvet/status`. */
export interface Status {
  unchecked: { reason: string; subject: string; count: number; remedy: string }[];
  errors: string[];
}

/** The status bar item, so that a file without squiggles is never taken for one that was fully checked. */
export class StatusView implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("xpvet", vscode.StatusBarAlignment.Right);
  private status: Status = { unchecked: [], errors: [] };

  constructor() {
    this.item.name = "xpvet";
    this.item.command = "xpvet.showUnchecked";
  }

  update(status: Status): void {
    this.status = status;
    const count = status.unchecked.reduce((sum, gap) => sum + gap.count, 0);
    if (status.errors.length > 0) {
      this.item.text = "$(error) xpvet";
    } else {
      this.item.text = count > 0 ? `$(question) xpvet: ${String(count)} unchecked` : "$(check) xpvet";
    }
    this.item.tooltip = status.errors[0] ?? "Show what went unchecked";
    this.item.show();
  }

  async showList(): Promise<void> {
    const errors = this.status.errors.map((error) => ({ label: plain(error), canFetch: false }));
    const gaps = this.status.unchecked.map((gap) => ({
      label: plain(gap.subject),
      description: `${gap.reason} (${String(gap.count)})`,
      detail: gap.remedy,
      canFetch: gap.remedy.includes("xpvet fetch"),
    }));
    const placeHolder = errors.length + gaps.length > 0 ? "What xpvet could not check" : "Everything was checked";
    const picked = await vscode.window.showQuickPick([...errors, ...gaps], { placeHolder });
    if (picked?.canFetch) {
      await vscode.commands.executeCommand("xpvet.fetch");
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}

/** In a label, `$(name)` would be an icon. */
function plain(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
