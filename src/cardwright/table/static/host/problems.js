// Errors in the rules as last saved, shown to the host on every screen.

import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { capitalised, counted } from "../ui/words.js";

/** @import { Diagnostic } from "../link/protocol.js" */

/** Messages quote the rules between backticks. @param {string} message */
function quoting(message) {
  return capitalised(message)
    .split("`")
    .map((part, place) => (place % 2 ? h("code", {}, part) : part));
}

/** @param {Diagnostic[]} diagnostics */
export function diagnosticList(diagnostics) {
  const entries = diagnostics.map(({ message, hint, file, line, column, length, text }) => {
    const start = Math.max(column - 1, 0);
    const marked = text && [
      text.slice(0, start),
      h("mark", {}, text.slice(start, start + length)),
      text.slice(start + length),
    ];
    const place = line > 0 ? `${file ? `${file}, line` : "Line"} ${line}` : file;
    return h(
      "li",
      {},
      h("small", {}, place),
      h("strong", {}, quoting(message)),
      marked && h("pre", {}, marked),
      hint && h("p", "quiet", quoting(hint)),
    );
  });
  return h("ul", "diagnostics", entries);
}

/** @param {import("../link/server.js").Server} server */
export function watchProblems(server) {
  const banner = h("div", { class: "alarm", role: "alert", hidden: true });
  const details = h("div");
  /** @param {Diagnostic[]} problems */
  const show = (problems) => {
    banner.hidden = problems.length === 0;
    fill(
      details,
      problems.length > 0
        ? diagnosticList(problems)
        : h("p", "quiet", "The rules are sound again."),
    );
    const open = button("Show", () => openDialog("Errors in the rules", details, "wide"), {
      look: "small",
    });
    fill(
      banner,
      icon("warning"),
      h(
        "p",
        {},
        `The saved rules have ${counted(problems.length, "error")}. The old rules play on.`,
      ),
      open,
    );
  };
  server.on("problems", ({ problems }) => show(problems));
  server.on("restored", () => show(server.welcome.problems));
  return banner;
}
