// What JupyterLab expects of a prebuilt extension: a container that hands over its plugin. Ours needs no bundler.
// This folder is not named static/, because browsers would keep those files for a year, even after an upgrade.
(window._JUPYTERLAB ??= {})["bp-course-slides"] = ((here) => ({
  init() {},
  async get() {
    const { plugin } = await import(new URL("plugin.js", here));
    return () => plugin;
  },
}))(document.currentScript.src);
