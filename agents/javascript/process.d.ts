// All that the examples use of Node, so that checking their types needs no package.
declare const process: { argv: string[]; env: Record<string, string | undefined>; exitCode?: number; stdin: unknown };

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
