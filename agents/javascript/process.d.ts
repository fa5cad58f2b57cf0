// All that the example uses of Node, so that checking its types needs no package.
declare const process: { argv: string[]; env: Record<string, string | undefined>; exitCode?: number };
