// The little of Node that js/check.js uses, for tsc.

declare module "node:fs" {
  function readdirSync(path: string): string[];
  function readFileSync(path: string): Uint8Array<ArrayBuffer>;
  function readFileSync(path: string, encoding: "utf8"): string;
}
declare module "node:process" {
  const argv: string[];
  function exit(status: number): never;
}
declare module "node:url" {
  function fileURLToPath(address: URL): string;
}
