const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: "cardwright", args: ["lsp"] };
  const documentSelector = [{ scheme: "file", language: "cardwright" }];
  client = new LanguageClient("cardwright", "Cardwright", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
