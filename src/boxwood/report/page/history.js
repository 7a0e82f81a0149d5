// The address follows the view, so that Back, Forward, a reload and a link all come to the same place.

import { ROOT } from "./data.js";
import { select, state, updates } from "./state.js";

/** `tabs` has `current()` and `show(name)`. Gives a function to call when the tab changes. */
export function keepHistory(tabs) {
  const place = () => ({
    tab: tabs.current(),
    view: state.view,
    branch: state.branch,
    topic: state.selected,
  });
  let [last, isRestoring] = [null, false];

  function restore() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const known = (name) => (state.tree.get(Number(asked.get(name))) ? Number(asked.get(name)) : ROOT);
    const [topic, branch] = [known("topic"), known("branch")];
    const holdsIt = state.tree.holds(branch, topic) && !state.tree.isLeaf(branch);
    isRestoring = true;
    tabs.show(asked.get("tab"));
    select(topic, { view: asked.get("view"), ...(holdsIt && { branch }) });
    [last, isRestoring] = [place(), false];
  }

  function record() {
    const now = place();
    const changed = Object.keys(now).filter((name) => now[name] !== last?.[name]);
    // A notebook's frame has no address of its own.
    if (isRestoring || !changed.length || location.protocol === "about:") return;
    const hash = `#${new URLSearchParams(Object.entries(now).filter(([, value]) => value))}`;
    // Going from one leaf to the next is not worth a step of Back.
    history[changed.join() === "topic" ? "replaceState" : "pushState"](null, "", hash);
    last = now;
  }

  restore();
  addEventListener("popstate", restore);
  updates.addEventListener("update", record);
  return record;
}
