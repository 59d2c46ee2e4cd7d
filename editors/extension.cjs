// Starts `guispec lsp` for .spec and .events files.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const files = workspace.createFileSystemWatcher("**/*.{spec,events}");
  context.subscriptions.push(files);
  client = new LanguageClient(
    "guispec",
    { command: workspace.getConfiguration("guispec").get("path", "guispec"), args: ["lsp"] },
    {
      documentSelector: ["guispec", "guispec-events"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
      synchronize: { configurationSection: "guispec", fileEvents: files },
    },
  );
  await client.start();
};

exports.deactivate = () => client?.stop();
