// The secrets of the links that this browser is signed in with. A cookie would go to the host's other ports too.

import { navigate, rewriteUrl } from "../router.js";
import { kept } from "../ui/preferences.js";

export const secrets = {
  team: kept("localStorage", "league:team", /** @type {string} */ ("")),
  staff: kept("localStorage", "league:staff", /** @type {string} */ ("")),
};

/** Signs in with the link in the address bar, and takes its secret out of there. Says whether there was one. */
export function takeSecretFromAddress() {
  const [role, secret] = [location.pathname.split("/")[1], location.hash.slice(1)];
  if (!secret || (role !== "team" && role !== "staff")) return false;
  secrets[role].set(secret);
  rewriteUrl(location.pathname + location.search);
  return true;
}

/** @param {Role} role */
export function signOut(role) {
  secrets[role].remove();
  navigate(`/${role}`);
}
