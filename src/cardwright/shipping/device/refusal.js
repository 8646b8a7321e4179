// How a request is refused.

/** @import { Diagnostic } from "../static/link/protocol.js" */
/** @typedef {{ line?: number, column?: number, length?: number, text?: string }} Span */

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{ diagnostics?: Diagnostic[], reason?: string }} [more]
   */
  constructor(code, message, more = {}) {
    super(message);
    this.code = code;
    this.data = { code, message, diagnostics: [], ...more };
  }
}

/**
 * A fault in a deck.
 * @param {string} code
 * @param {string} message
 * @param {Span} span
 * @param {string} hint
 */
export function problem(code, message, { line = 1, column = 1, length = 1, text = "" }, hint) {
  const diagnostic = { code, message, hint, file: "deck", line, column, length, text };
  return new Refusal("input", message, { diagnostics: [diagnostic] });
}
