// What the browser edition's page adds to JupyterLite: a notice while Python loads, and an address that can be reloaded.
(() => {
  const PATIENCE = 60_000; // ms
  const NARROW = 1200; // pixels. Below this, the file browser would squeeze the labs
  const LOADING = ["initializing", "connecting", "starting", "restarting", "unknown"];
  const words = JSON.parse(document.currentScript.dataset.words);
  const notice = Object.assign(document.createElement("div"), { id: "bp-notice", role: "status" });
  const [bar, text] = [document.createElement("progress"), new Text()];
  notice.append(bar, text);
  notice.style.cssText = `position: fixed; z-index: 20000; left: 50%; bottom: 48px; translate: -50%; padding: 10px 16px;
    border-radius: 6px; color: white; background: #0067a3; font: 15px sans-serif; pointer-events: none`;
  bar.style.marginRight = "12px";
  document.body.append(notice);
  if (location.protocol === "file:") return notice.replaceChildren(words.folder);

  // A browser may keep a lesson in its cache for days after the site has a newer one.
  const LESSONS = /\/run\/(files|api\/contents)\//;
  const plainFetch = window.fetch;
  window.fetch = (what, options) =>
    plainFetch(what, LESSONS.test(what.url ?? what) ? { ...options, cache: "no-cache" } : options);

  let since = performance.now();
  function showLoading(widget) {
    notice.hidden = Boolean(widget) && !LOADING.includes(widget.sessionContext?.kernelDisplayStatus);
    if (notice.hidden) since = performance.now();
    const wanted = performance.now() - since > PATIENCE ? words.slow : words.loading;
    if (text.data !== wanted) text.data = wanted;
  }

  /** JupyterLite takes the path out of the address once it has opened the file. */
  function keepAddress(path) {
    const address = new URL(location);
    if (address.searchParams.get("path") === path) return;
    address.searchParams.set("path", path);
    history.replaceState(history.state, "", address);
  }

  let hasLoaded = false;
  setInterval(() => {
    const shell = window.jupyterapp?.shell;
    const path = shell?.currentWidget?.context?.path;
    showLoading(shell?.currentWidget);
    if (!path) return;
    keepAddress(path);
    if (!hasLoaded && innerWidth < NARROW) shell.collapseLeft(); // more than once, as start-up opens it again
    hasLoaded ||= notice.hidden;
  }, 250);
})();
