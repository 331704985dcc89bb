// Adds the command that shows the open notebook as slides. The schema puts it in the toolbar and the View menu.
import { followLinksToHeadings } from "./links.js";
import { Show } from "./show.js";

/** The labels from slides/__init__.py, in the language of JupyterLab's menus. */
function words() {
  const all = JSON.parse(document.getElementById("jupyter-config-data").textContent).bpCourseSlides;
  return all[document.documentElement.lang.split(/[-_]/)[0]] ?? all.en;
}

function activate(app) {
  followLinksToHeadings(app);
  const href = new URL("slides.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  const hasNotebook = () => Boolean(app.shell.currentWidget?.content?.notebookConfig);
  let show;
  const start = (cell, earlier) => {
    if (!show?.isOn) show = new Show(app, words());
    return show.start(cell, earlier);
  };
  app.commands.addCommand("bp-course:slides", {
    label: () => words().slides,
    caption: () => words().start,
    describedBy: { args: { type: "object", properties: {} } },
    isEnabled: hasNotebook,
    execute: () => start(0),
  });
  // One button of a clicker sends Esc and F5 in turn. In a notebook that has not been shown, F5 still reloads.
  const resume = (event) => {
    if (event.key !== "F5" || event.ctrlKey || show?.isOn !== false || show.panel !== app.shell.currentWidget) return;
    event.preventDefault();
    start(show.panel.content.activeCellIndex, show);
  };
  addEventListener("keydown", resume, true);
}

export const plugin = { id: "bp-course-slides:plugin", description: "Slides with live labs.", autoStart: true, activate };
