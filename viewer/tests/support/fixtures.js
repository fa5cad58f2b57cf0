import { test as base, expect } from "@playwright/test";
import { Agent } from "./agent.js";
import { Network } from "./network.js";
import { Server } from "./server.js";
import { Visitor } from "./visitor.js";

export { expect };

export const test = base.extend({
  /** Flags for `arena serve`. */
  flags: [{}, { option: true }],
  /** Matches the console's complaints that a test provokes on purpose. Any other fails it. */
  expectedComplaints: [null, { option: true }],

  server: async ({ flags }, use) => {
    const server = new Server(flags);
    await server.start();
    await use(server);
    await server.dispose();
  },

  /** Makes a visitor, in a browser context of their own, who reaches the server at `url`, if that is given. */
  newVisitor: async ({ browser, server, viewport, contextOptions, expectedComplaints }, use) => {
    const contexts = [];
    const complaints = [];
    await use(async ({ url, ...options } = {}) => {
      const context = await browser.newContext({ viewport, reducedMotion: contextOptions.reducedMotion, ...options });
      contexts.push(context);
      const visitor = new Visitor(await context.newPage(), server, url);
      context.on("weberror", (thrown) => complaints.push(thrown.error().stack));
      context.on("console", (message) => expectedComplaints?.test(message.text()) || complaints.push(message.text()));
      context.on("request", (request) => request.url().startsWith(visitor.url) || complaints.push(request.url()));
      return visitor;
    });
    for (const context of contexts) await context.close();
    expect(complaints, "the console stays clean, and nothing loads from outside").toEqual([]);
  },

  /** A way to the server that the test can break. */
  network: async ({ server }, use) => {
    const network = await Network.to(server.url);
    await use(network);
    network.dispose();
  },

  me: async ({ newVisitor }, use) => use(await newVisitor()),

  /** Connects a scripted agent with this hello. */
  agent: async ({ server }, use) => use((hello) => Agent.join(server.agentUrl, hello)),

  /** Connects two, `ada` in seat 1 and `bo` in seat 2, for one game. */
  pair: async ({ agent }, use) =>
    use(async (hello, names = ["ada", "bo"]) => [
      await agent({ games: 1, ...hello, name: names[0] }),
      await agent({ games: 1, ...hello, name: names[1] }),
    ]),
});
