import { loadStyles } from "../ui/dom.js";

/** Only a knockout's page needs its code and its styles. */
export const loadKnockout = async () => (await Promise.all([import("./knockout.js"), loadStyles("knockout")]))[0];
