// Shows a notebook one page at a time. No cell is copied or moved, so labs and editors work as they always do:
// the cells of other sections are hidden, and the strip of those that remain is enlarged, shifted and clipped.
import { addBar } from "./bar.js";
import { listenToKeys } from "./keys.js";
import { measure, paginate, sections } from "./pages.js";

const MARGIN = 16; // pixels of the screen
const LEAST_ROOM = 500; // a wide, low window still has this much of the strip on a page
const SETTLING_FRAMES = 10;

export class Show {
  isOn = false;
  isHeld = false; // a pointer is down, so nothing may move under it
  runs = 0;

  constructor(app, words) {
    const panel = app.shell.currentWidget;
    Object.assign(this, { app, words, panel, notebook: panel.content, strip: panel.content.viewportNode });
  }

  /** Begins at the cell with this `index`. If the `earlier` show was left in that cell, it begins on the same slide. */
  async start(index, earlier) {
    if (this.isOn) return;
    this.isOn = true;
    this.fillScreen();
    this.ending = new AbortController();
    const { signal } = this.ending;
    await this.attachCells(signal);
    this.takeOver(signal);
    const cell = this.notebook.widgets[index];
    const { y, opened } = earlier?.place?.cell === cell ? earlier.place : { y: 0, opened: [] };
    for (const details of opened) details.open = true;
    this.goTo(cell, y, y);
    this.takeFocus();
    this.listen(signal);
    await this.wake();
  }

  /** JupyterLab puts distant cells into the page late, or never. Has it hold them all until the `signal` aborts. */
  async attachCells(signal) {
    const { notebook } = this;
    const { windowingMode } = notebook.notebookConfig;
    const setWindowing = (mode) => {
      notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: mode };
      notebook.update();
    };
    setWindowing("none");
    signal.addEventListener("abort", () => notebook.isDisposed || setWindowing(windowingMode));
    await Promise.all(notebook.widgets.map((cell) => cell.ready));
  }

  /** Makes each change to the page, and undoes it when the `signal` aborts. None touches the notebook's file. */
  takeOver(signal) {
    const { notebook } = this;
    const undo = (action) => signal.addEventListener("abort", action);
    const mark = (node, name) => (node.classList.add(name), undo(() => node.classList.remove(name)));
    for (const cell of notebook.widgets) if (cell.model.type === "markdown") cell.rendered = true;
    mark(notebook.node, "bp-slides");
    for (let node = notebook.node.parentElement; node !== document.body; node = node.parentElement) {
      mark(node, "bp-slides-holder");
    }
    const wereOpen = new Set(this.strip.querySelectorAll("details[open]"));
    for (const details of this.answers()) details.open = false;
    this.bar = addBar(this, this.words);
    undo(() => {
      for (const details of this.answers()) details.open = wereOpen.has(details);
      for (const cell of notebook.widgets) drawAllLines(cell, false);
      for (const node of this.strip.querySelectorAll(".bp-shown")) node.classList.remove("bp-shown");
      for (const name of ["transform", "clip-path"]) this.strip.style.removeProperty(name);
      this.bar.element.remove();
    });
  }

  listen(signal) {
    const on = (target, type, listener) => target.addEventListener(type, listener, { capture: true, signal });
    const connect = (source, slot) => (source.connect(slot), on(signal, "abort", () => source.disconnect(slot)));
    listenToKeys(this, signal);
    const resizes = new ResizeObserver(() => this.refresh());
    resizes.observe(this.strip);
    on(signal, "abort", () => resizes.disconnect());
    on(window, "resize", () => ((this.scale = Infinity), this.refresh()));
    on(this.strip, "pointerdown", () => (this.isHeld = true));
    for (const type of ["pointerup", "pointercancel"]) {
      on(window, type, () => ((this.isHeld = false), requestAnimationFrame(() => this.refresh())));
    }
    // What is typed, or reached by Tab, must be in view.
    on(this.strip, "keyup", ({ target }) => {
      if (target === document.activeElement) this.reveal(target.matches(".cm-content") ? caretLine() : target);
    });
    on(this.strip, "dblclick", (event) => event.target.closest(".jp-MarkdownCell") && event.stopPropagation());
    // Another lesson or a page of the manual would open behind the slides.
    on(this.strip, "click", ({ target }) => {
      const link = target.closest("a[href]:not([href^='#'], [download])");
      if (link?.origin === location.origin) this.leave();
    });
    on(this.strip, "contextmenu", (event) => event.stopPropagation());
    connect(this.notebook.model.cells.changed, () => requestAnimationFrame(() => this.refresh()));
    connect(this.app.shell.currentChanged, () => this.app.shell.currentWidget === this.panel || this.leave());
  }

  /** Runs the rest of a lesson, from where its kernel has got to, because until then its labs are pictures. */
  async wake() {
    const { sessionContext, content } = this.panel;
    const isLesson = content.widgets.some(({ model }) => /^from bp_course\b/m.test(model.sharedModel.getSource()));
    if (!isLesson) return;
    await this.whileRunning(async () => {
      await sessionContext.ready;
      const reply = await sessionContext.session?.kernel?.requestExecute({ code: "", silent: true }).done;
      const done = reply?.content.execution_count; // a cell with a higher number was run by an earlier kernel
      const first = content.widgets.findIndex(({ model }) => done === 0 || model.executionCount > done);
      if (!this.isOn || first < 0) return;
      content.activeCellIndex = first;
      await this.app.commands.execute("notebook:run-all-below");
    });
  }

  async whileRunning(work) {
    const count = (change) => (this.bar.element.ariaBusy = (this.runs += change) > 0);
    count(1);
    await work().finally(() => count(-1));
  }

  /** Shows the page that holds the height `y` of `cell`. A page still begins at the height `kept` of it, if one can. */
  goTo(cell, y = 0, kept = NaN) {
    const { strip } = this;
    this.sections = sections(this.notebook.widgets);
    this.section = this.sections.findIndex(({ cells }) => cells.includes(cell));
    const { cells, level } = this.sections[this.section];
    for (const each of this.notebook.widgets) each.node.classList.toggle("bp-shown", cells.includes(each));
    for (const each of cells) drawAllLines(each, true);

    const { clientWidth, clientHeight } = this.notebook.node;
    const [width, height] = [clientWidth - 2 * MARGIN, clientHeight - 2 * MARGIN];
    const usual = Math.min(width / strip.offsetWidth, height / LEAST_ROOM);
    const origin = measure(cell.node, strip).top;
    this.pages = paginate(cells, strip, height / usual, origin + kept);
    this.page = Math.max(this.pages.findLastIndex(({ top }) => top < origin + y + 2), 0);
    const { top, bottom } = this.pages[this.page];

    const first = this.cellAt(top);
    const place = { cell: first, y: top - measure(first.node, strip).top };
    // A lab's message may take one line and then two. The page shrinks for it once, and does not grow back.
    const isSame = place.cell === this.place?.cell && Math.abs(place.y - this.place.y) < 2;
    const fitting = Math.min(usual, width / strip.scrollWidth, height / (bottom - top));
    if (!isSame || fitting < this.scale || fitting > 1.08 * this.scale) this.scale = fitting;
    this.place = place;
    const left = (clientWidth - this.scale * strip.scrollWidth) / 2;
    const above = MARGIN + (level === 1 ? 0.4 * (height - this.scale * (bottom - top)) : 0);
    const transform = `translate(${left}px, ${above}px) scale(${this.scale}) translateY(${-top}px)`;
    strip.style.setProperty("transform", transform, "important");
    strip.style.clipPath = `xywh(-100% ${top}px 300% ${bottom - top}px)`;
    this.bar.update(this.sections, this.section, this.page, this.pages.length);
  }

  cellAt(y) {
    const { cells } = this.sections[this.section];
    return cells.findLast(({ node }) => measure(node, this.strip).top < y + 2) ?? cells[0];
  }

  /** Shows the page that holds the height `y` of the strip, and keeps a page's beginning at the height `kept`. */
  goToHeight(y, kept) {
    const cell = this.cellAt(y);
    const { top } = measure(cell.node, this.strip);
    this.goTo(cell, y - top, kept - top);
  }

  goToSection(index) {
    this.goTo(this.sections[index].cells[0]);
  }

  /** Fits the page again, after an output, an answer or the window has changed its size. */
  refresh() {
    if (!this.isOn || this.isHeld) return;
    const { cell, y } = this.place;
    if (cell.isDisposed) this.goTo(this.notebook.activeCell);
    else this.goTo(cell, y, y);
  }

  reveal(element) {
    if (!element?.offsetHeight || element.matches(".jp-Cell") || this.isOnPage(element)) return;
    this.goToHeight(measure(element, this.strip).top, this.pages[this.page].top);
  }

  isOnPage(element) {
    const [{ top, bottom }, box] = [this.pages[this.page], measure(element, this.strip)];
    return box.height > 0 && box.top > top - 2 && box.top < bottom - 2;
  }

  answers() {
    return [...this.strip.querySelectorAll(".jp-MarkdownCell details")];
  }

  /** Does what a key or a button asks for. On a blank screen, each only brings the slide back. */
  act(action, ...rest) {
    if (this.bar.element.classList.contains("bp-blank")) return this.blank();
    this.isHeld = false;
    this.refresh();
    this[action](...rest);
    if (this.isOn) this.takeFocus();
  }

  next() {
    const closed = this.answers().find((details) => !details.open && this.isOnPage(details));
    const following = this.pages[this.page + 1];
    if (closed) this.setOpen(closed, true);
    else if (following) this.goToHeight(following.top, following.top);
    else if (this.section + 1 < this.sections.length) this.goToSection(this.section + 1);
  }

  previous() {
    const open = this.answers().findLast((details) => details.open && this.isOnPage(details));
    if (open) this.setOpen(open, false);
    else if (this.page > 0) this.goToHeight(this.pages[this.page - 1].top, this.pages[this.page].top);
    else if (this.section > 0) this.goTo(this.sections[this.section - 1].cells.at(-1), Infinity);
  }

  setOpen(details, isOpen) {
    details.open = isOpen;
    this.refresh();
    this.reveal(details);
  }

  first() {
    this.goToSection(0);
  }

  last() {
    this.goTo(this.notebook.widgets.at(-1), Infinity);
  }

  blank() {
    this.bar.element.classList.toggle("bp-blank");
  }

  /** Runs the cell that was last clicked, if it is on this page, and stays there. */
  run() {
    const { top, bottom } = this.pages[this.page];
    const box = measure(this.notebook.activeCell.node, this.strip);
    if (box.bottom > top + 2 && box.top < bottom - 2) {
      this.whileRunning(() => this.app.commands.execute("notebook:run-cell"));
    }
  }

  takeFocus() {
    this.notebook.mode = "command";
    this.notebook.node.focus({ preventScroll: true });
  }

  fillScreen() {
    document.documentElement.requestFullscreen?.().catch(() => {}); // if the browser refuses, the window will do
  }

  /** Returns to the notebook, at the cell that was being shown. */
  leave() {
    this.isOn = false;
    this.place.opened = this.answers().filter((details) => details.open);
    this.ending.abort();
    if (document.fullscreenElement) document.exitFullscreen();
    if (this.notebook.isDisposed) return;
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(this.place.cell);
    scrollToActiveCell(this.notebook);
  }
}

/** The cells above take some frames to settle at their sizes, and each change moves the active one. */
async function scrollToActiveCell(notebook) {
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    if (notebook.isDisposed || notebook.hasClass("bp-slides")) return;
    notebook.scrollToItem(notebook.activeCellIndex, "start").catch(() => {}); // a later scroll may cancel it
  }
}

/**
 * CodeMirror draws only the lines near the window, and a gap of guessed height for the rest, where no page can end.
 * It draws them all for a printer, and has no public switch for that.
 */
function drawAllLines(cell, isWanted) {
  const view = cell.editor?.editor;
  if (!view?.viewState) return;
  view.viewState.printing = isWanted;
  if (isWanted && view.viewport.to - view.viewport.from < view.state.doc.length) view.measure();
}

function caretLine() {
  const node = getSelection().focusNode;
  return (node instanceof Element ? node : node?.parentElement)?.closest(".cm-line");
}
