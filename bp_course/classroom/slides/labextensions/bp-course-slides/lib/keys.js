// Decides whether a key is for the slides, or for the field, code cell or control that has the focus.

const FIELD = "textarea, [contenteditable=true], input:not([type=checkbox], [type=range], [type=radio], [type=file], [type=button])";
const CONTROL = ".jupyter-widgets *, .bp-slides-bar *, summary, a";
const ACTIONS = {
  ArrowRight: "next",
  ArrowDown: "next",
  " ": "next",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  Home: "first",
  End: "last",
  b: "blank",
  B: "blank",
  ".": "blank",
  Escape: "leave",
};
// A clicker's keys work even while the caret is in a field.
const ALWAYS = { PageDown: "next", PageUp: "previous", F5: "fillScreen" };

/** Sends keys to the methods of `show`, until the `signal` aborts. */
export function listenToKeys(show, signal) {
  // A control that was clicked leaves the arrows and Space to the slides. One that was reached by Tab keeps them.
  let isTabbing = false;
  const onKey = (event) => {
    const { key, target } = event;
    if (event.isComposing || target.closest(".jp-Dialog")) return;
    const act = (action) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      isTabbing = false;
      show.act(action);
    };
    const isCommand = event.ctrlKey || event.metaKey || event.altKey;
    if (key === "Enter" && (event.shiftKey || isCommand)) return act("run");
    if (isCommand) return;
    if (key in ALWAYS) return act(ALWAYS[key]);
    if (target.closest(FIELD)) {
      const isDone = key === "Escape" || (key === "Enter" && !target.closest("textarea, .cm-editor"));
      if (isDone && !isTabbing) setTimeout(() => show.takeFocus()); // once the field has had the key
      if (!isDone || !isTabbing || key !== "Escape") return;
      return act("takeFocus");
    }
    const isForControl = isTabbing && target.matches(CONTROL);
    if (isForControl && key === "Escape") return act("takeFocus");
    if (!isForControl && key in ACTIONS) return act(key === " " && event.shiftKey ? "previous" : ACTIONS[key]);
    isTabbing ||= key === "Tab";
    // In JupyterLab, single letters add, cut and change cells.
    if (!isForControl || !target.closest(".bp-lab")) event.stopImmediatePropagation();
  };
  addEventListener("keydown", onKey, { capture: true, signal });
  addEventListener("pointerdown", () => (isTabbing = false), { capture: true, signal });
}
