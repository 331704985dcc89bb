// The page's side of a lab: paints frames, and reports sliders, pointers and keys. view.py is the other side.
// Every word that it shows comes from Python.

const NEAR = 30; // ms: a round trip below this is not worth saving messages for
const GAP = { near: 8, far: 50 }; // ms between messages; the kernel answers each with 1 kB of its own
const PATIENCE = 3000; // ms after which a message counts as lost
const SETTLED = 1000; // ms without a frame, after which the notebook's still picture is renewed
const REACH = { mouse: 12, pen: 12, touch: 22 }; // CSS pixels
const CLICK = { mouse: 4, pen: 6, touch: 10 }; // CSS pixels that a click may wander
const KEY_STEP = { small: 0.02, large: 0.1 }; // of an axes
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const WIDGET_OUTPUT = "application/vnd.jupyter.widget-view+json";

function add(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

function place(element, [x, y]) {
  Object.assign(element.style, { left: `${100 * x}%`, bottom: `${100 * y}%` });
}

const uniqueName = () => Math.random().toString(36).slice(2);

/** Gathers all that there is to tell the kernel into few messages. The first after a pause goes at once. */
class Outbox {
  page = uniqueName();
  number = 0; // of the last message with news
  touches = 0;
  news = null;
  receipt = null;
  roundTrip = Infinity;
  sentAt = -Infinity;
  unanswered = new Set();

  constructor(model) {
    this.model = model;
  }

  get gap() {
    return this.roundTrip < NEAR ? GAP.near : GAP.far;
  }

  /** Lets `write` add to the next message, and returns that message's number. */
  tell(write) {
    write((this.news ??= {}));
    this.news.touch = `${this.page} ${this.touches}`;
    const number = this.number + 1;
    this.schedule();
    return number;
  }

  acknowledge(frame, arrivedAt) {
    this.receipt = { frame, arrivedAt, since: this.receipt?.since ?? performance.now() };
    this.schedule();
  }

  schedule() {
    clearTimeout(this.timer);
    if (!this.news && !this.receipt) return;
    // A receipt waits a little for news to travel with. A kernel that is behind gets no more until it has caught up.
    let due = (this.news ? this.sentAt : this.receipt.since) + this.gap;
    const room = 2 + Math.min(this.roundTrip, 500) / this.gap;
    if (this.unanswered.size >= room) due = Math.min(...this.unanswered) + PATIENCE;
    if (due <= performance.now()) this.send();
    else this.timer = setTimeout(() => this.send(), due - performance.now());
  }

  send() {
    clearTimeout(this.timer);
    if (!this.news && !this.receipt) return;
    const now = performance.now();
    const message = {};
    if (this.news) {
      Object.assign(message, this.news, { page: this.page, number: ++this.number });
      this.sentAt = now;
    }
    if (this.receipt) {
      message.painted = this.receipt.frame;
      message.kept = (now - this.receipt.arrivedAt) / 1000;
      message.roundTrip = Number.isFinite(this.roundTrip) ? this.roundTrip / 1000 : 0;
    }
    this.news = this.receipt = null;
    this.unanswered = new Set([...this.unanswered, now].filter((time) => now - time < PATIENCE));
    const status = () => {
      this.roundTrip = Math.min(this.roundTrip, performance.now() - now);
      if (this.unanswered.delete(now)) this.schedule();
    };
    this.model.send(message, { iopub: { status } });
  }
}

/** One axes that takes gestures. Places are fractions of it, from its bottom left corner. */
class Area {
  cursor = [0.5, 0.5];
  chosen = 0; // the handle that the keys work on
  held = null;
  strokes = []; // ink that no frame shows yet

  constructor(parent, index, outbox) {
    Object.assign(this, { index, outbox });
    this.element = add(parent, "div", "bp-area", { tabIndex: 0, role: "application" });
    this.hint = add(parent, "div", "bp-hint");
    this.element.innerHTML = '<svg class="bp-ink" viewBox="0 -1 1 1" preserveAspectRatio="none"><path/></svg>';
    this.handles = add(this.element, "div", "");
    this.ring = add(this.element, "div", "bp-cursor");
    const on = (type, listener) => this.element.addEventListener(type, listener.bind(this));
    on("pointerdown", this.onDown);
    on("pointermove", this.onMove);
    on("pointerup", this.onUp);
    on("pointercancel", this.onUp);
    on("pointerleave", (event) => event.pointerType !== "touch" && this.hover(null));
    on("mousedown", (event) => event.shiftKey && event.stopPropagation()); // or JupyterLab would select cells
    on("keydown", this.onKey);
    on("keyup", (event) => event.key in ARROWS && this.facts.handles.length && this.releaseKeys());
    on("focus", () => this.element.matches(":focus-visible") && this.choose(this.chosen));
    on("blur", () => (this.releaseKeys(), this.hover(null)));
  }

  update(facts) {
    this.element.hidden = !facts;
    if (!facts) return;
    this.facts = facts;
    const [, , width, height] = facts.box;
    place(this.element, facts.box);
    Object.assign(this.element.style, { width: `${100 * width}%`, height: `${100 * height}%` });
    this.element.ariaLabel = this.hint.textContent = facts.hint;
    this.element.classList.toggle("bp-clicks", facts.clicks);
    this.element.classList.toggle("bp-anywhere", facts.anywhere);
    // The elements are kept, because a touch ends if the element that it began on is removed.
    const grips = facts.drags && !facts.anywhere ? facts.handles : [];
    while (this.handles.children.length < grips.length) add(this.handles, "div", "bp-handle");
    [...this.handles.children].forEach((element, n) => {
      element.hidden = n >= grips.length;
      if (grips[n]) place(element, grips[n]);
    });
    if (facts.drags && grips[this.chosen] && !this.held) place(this.ring, grips[this.chosen]);
  }

  report(kind, points, event = {}) {
    const { width, height } = this.element.getBoundingClientRect();
    const reach = REACH[event.pointerType] ?? REACH.mouse;
    const gesture = { area: this.index, kind, points, reach: [reach / width, reach / height], shift: !!event.shiftKey };
    const number = this.outbox.tell((news) => {
      if (kind === "release") news.letGo = true;
      const last = (news.gestures ??= []).at(-1);
      const continues = last?.area === this.index && last.kind === kind;
      if (continues && kind === "drag") last.points.push(...points);
      else if (continues && kind === "hover") last.points = points;
      else news.gestures.push({ ...gesture, points: [...points] });
    });
    if (this.facts.ink && (kind === "press" || kind === "drag")) {
      this.strokes.push({ number, points: [kind === "press" ? points[0] : this.inkEnd, ...points] });
      this.inkEnd = points.at(-1);
      this.drawInk();
    }
  }

  drawInk(answered = 0) {
    if (!this.strokes.length) return;
    this.strokes = this.strokes.filter(({ number }) => number > answered);
    const path = this.element.querySelector("path");
    path.setAttribute("d", this.strokes.map(({ points }) => "M" + points.map(([x, y]) => `${x} ${-y}`)).join(""));
    path.style.strokeWidth = this.facts.ink * this.element.clientWidth;
  }

  hover(point, event) {
    if (this.facts.hovers && (point || this.isHovered)) this.report("hover", point ? [point] : [], event);
    this.isHovered = !!point;
  }

  pointOf(event) {
    const { left, bottom, width, height } = this.element.getBoundingClientRect();
    return [(event.clientX - left) / width, (bottom - event.clientY) / height].map((part) => +part.toFixed(5));
  }

  onDown(event) {
    if (event.button !== 0 || this.held?.id !== undefined) return;
    this.releaseKeys();
    const drags = this.facts.anywhere || event.target.matches(".bp-handle");
    this.held = { id: event.pointerId, x: event.clientX, y: event.clientY, drags, moved: false };
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.toggle("bp-held", drags);
    if (drags) this.report("press", [this.pointOf(event)], event);
  }

  onMove(event) {
    const held = this.held;
    if (held?.id !== event.pointerId) return event.pointerType !== "touch" && this.hover(this.pointOf(event), event);
    held.moved ||= Math.hypot(event.clientX - held.x, event.clientY - held.y) > CLICK[event.pointerType];
    if (!held.drags || (this.facts.clicks && !held.moved && !this.facts.anywhere)) return;
    const all = event.getCoalescedEvents?.() ?? []; // a pen reports many points between two events
    this.report("drag", (all.length ? all : [event]).map((each) => this.pointOf(each)), event);
  }

  onUp(event) {
    const held = this.held;
    if (held?.id !== event.pointerId) return;
    this.held = null;
    this.element.classList.remove("bp-held");
    if (held.drags) this.report("release", [], event);
    if (held.moved || event.type === "pointercancel") return;
    this.hover(this.pointOf(event), event);
    if (this.facts.clicks) this.report("click", [this.pointOf(event)], event);
  }

  choose(index) {
    const { handles } = this.facts;
    if (handles.length) this.cursor = handles[(this.chosen = (index + handles.length) % handles.length)];
    place(this.ring, this.cursor);
    this.hover(this.cursor);
  }

  pressKeys(event) {
    this.held = { byKeys: true };
    this.report("press", [this.cursor], event);
  }

  releaseKeys() {
    if (!this.held?.byKeys) return;
    this.held = null;
    this.report("release", []);
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { drags, clicks, handles } = this.facts;
    const turn = { n: 1, p: -1 }[event.key.toLowerCase()];
    if (event.key in ARROWS) this.onArrow(event, ARROWS[event.key]);
    else if (turn) this.choose(this.chosen + turn);
    else if (event.key !== " " && (event.key !== "Enter" || event.shiftKey)) return;
    else if (drags && !handles.length) this.held ? this.releaseKeys() : this.pressKeys(event);
    else if (clicks) this.report("click", [this.cursor], event);
    event.preventDefault();
  }

  onArrow(event, [across, up]) {
    const { drags, handles, stepThrough } = this.facts;
    if (stepThrough) return this.choose(this.chosen + across - up);
    if (drags && handles.length && !this.held) {
      // The handle may be on its way here, or short of the next stop of a slider. Only a far one is gone back to.
      const handle = handles[this.chosen] ?? handles[0];
      const isFar = handle.some((part, n) => Math.abs(part - this.cursor[n]) > 1.5 * KEY_STEP.large);
      if (isFar) this.cursor = handle;
      this.pressKeys(event);
    }
    const step = event.shiftKey ? KEY_STEP.large : KEY_STEP.small;
    this.cursor = [across, up].map((way, n) => Math.min(Math.max(this.cursor[n] + way * step, 0), 1));
    place(this.ring, this.cursor);
    if (this.held) this.report("drag", [this.cursor], event);
    else this.hover(this.cursor, event);
  }
}

/**
 * Makes an ipywidgets slider report only what a hand does to it, and report it at once.
 * Left alone, it waits a round trip between moves, sends rounded values back, and clamps or ignores what is typed.
 */
function adoptSlider(element, slider, index, outbox) {
  const track = element.querySelector(".slider").noUiSlider;
  const key = slider.has("index") ? "index" : "value";
  let hasSlid = false;
  track.off("update");
  track.off("change");
  track.on("slide", ([position]) => {
    if (position === slider.get(key)) return;
    slider.set(key, position);
    hasSlid = true;
    if (slider.get("continuous_update")) outbox.tell((news) => ((news.slid ??= {})[index] = position));
  });
  track.on("change", () => {
    if (hasSlid) outbox.tell((news) => (news.letGo = true));
    hasSlid = false;
    outbox.send();
    slider.save_changes(); // the usual way, which also tells other pages
  });
  element.querySelector(".noUi-handle").ariaLabel = slider.get("description");

  const readout = element.querySelector(".widget-readout");
  let isEdited = false;
  // A slider that follows a run must not overwrite what is being typed.
  const protect = () => Object.defineProperty(readout, "textContent", { set() {}, configurable: true });
  const finish = (event, shouldApply) => {
    event.stopImmediatePropagation();
    const text = readout.innerText;
    if (isEdited && shouldApply) outbox.tell((news) => ((news.typed ??= {})[index] = text));
    isEdited = false;
    delete readout.textContent;
    slider.trigger("change", slider, {}); // shows the value in use, until the kernel has taken the new one
  };
  const on = (type, listener) => element.addEventListener(type, (e) => e.target === readout && listener(e), true);
  on("focus", () => (protect(), getSelection().selectAllChildren(readout)));
  on("input", () => (protect(), (isEdited = true)));
  on("blur", (event) => finish(event, true));
  on("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    finish(event, event.key === "Enter");
  });
  outbox.tell((news) => (news.adopted ??= []).push(index));
}

/** Adopts each slider of `lab` as it appears. */
async function adoptSliders(lab, model, outbox, signal) {
  const sliders = await Promise.all(model.get("facts").sliders.map((id) => model.widget_manager.get_model(id)));
  const waiting = new Map(sliders.entries());
  const look = () => {
    for (const [index, slider] of waiting) {
      const element = lab.querySelector(`.bp-slider-${index}`);
      if (element && waiting.delete(index)) adoptSlider(element, slider, index, outbox);
    }
    if (!waiting.size) observer.disconnect();
  };
  const observer = new MutationObserver(look);
  observer.observe(lab, { childList: true, subtree: true, attributeFilter: ["class"] });
  signal.addEventListener("abort", () => observer.disconnect());
  look();
}

/** Names the lab for screen readers, counts touches, and keeps JupyterLab's shortcuts from taking the lab's keys. */
function adoptLab(lab, model, outbox, signal) {
  Object.assign(lab, { role: "group", ariaLabel: model.get("facts").description, lang: model.get("facts").language });
  const onTouch = (event) => {
    if (event.repeat) return;
    outbox.touches++;
    lab.querySelector(".bp-refusal")?.remove();
    const typing = lab.querySelector(".widget-readout:focus");
    if (event.type === "pointerdown" && typing !== event.target) typing?.blur();
  };
  for (const type of ["pointerdown", "keydown"]) lab.addEventListener(type, onTouch, { capture: true, signal });
  const onKey = (key) => {
    const isForJupyter = key.ctrlKey || key.metaKey || key.altKey || (key.shiftKey && key.key === "Enter");
    if (lab.contains(key.target)) key.target.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter);
  };
  addEventListener("keydown", onKey, { capture: true, signal }); // on the window, to come before Notebook 7
  adoptSliders(lab, model, outbox, signal);
}

/** The still picture that follows the lab in the notebook: first it stands in for a frame, and then it keeps one. */
class Still {
  isStale = false;

  constructor(model, canvas, signal) {
    Object.assign(this, { model, canvas, notebook: model.widget_manager.context });
    const onSave = (_, state) => state === "started" && this.renew();
    this.notebook?.saveState.connect(onSave);
    signal.addEventListener("abort", () => {
      this.notebook?.saveState.disconnect(onSave);
      clearTimeout(this.timer);
    });
  }

  *outputs() {
    for (const { outputs } of this.notebook?.model.cells ?? []) {
      for (let n = 1; n < (outputs?.length ?? 0); n++) {
        const isOurs = outputs.get(n - 1).data[WIDGET_OUTPUT]?.model_id === this.model.get("facts").output;
        if (isOurs && outputs.get(n).data["image/png"]) yield outputs.get(n);
      }
    }
  }

  /** A kernel that is running a cell sends no frame until it has finished. */
  standIn() {
    const [output] = this.outputs();
    if (output) this.canvas.style.background = `url(data:image/png;base64,${output.data["image/png"].replace(/\s/g, "")}) 0 0 / 100% 100%`;
  }

  renewSoon() {
    this.isStale = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.renew(), SETTLED);
  }

  renew() {
    if (!this.isStale) return;
    this.isStale = false;
    const png = this.canvas.toDataURL("image/png").split(",")[1];
    for (const output of this.outputs()) {
      output.setData({ data: { ...output.data, "image/png": png }, metadata: output.metadata });
    }
  }
}

/** Paints those tiles of a decoded patch that its mask names. */
function paintPatch(context, tile, [left, top, columns, rows, shrink], mask, image) {
  const isSet = (n) => mask.getUint8(n >> 3) & (128 >> (n & 7));
  context.save();
  context.beginPath();
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const first = column;
      while (column < columns && isSet(row * columns + column)) column++;
      if (column > first) context.rect((left + first) * tile, (top + row) * tile, (column - first) * tile, tile);
    }
  }
  context.clip();
  context.drawImage(image, left * tile, top * tile, image.width * shrink, image.height * shrink);
  context.restore();
}

function picture(model, el, signal) {
  const { description, size, tile, output } = model.get("facts");
  const holder = add(el, "div", "bp-picture");
  holder.dataset.lab = output;
  Object.assign(holder.style, { width: `${size[0]}px`, aspectRatio: size.join("/") });
  const canvas = add(holder, "canvas", "", { role: "img", ariaLabel: description });
  const status = add(el, "div", "bp-status mathjax_ignore");
  const statusText = status.appendChild(new Text());
  const outbox = new Outbox(model);
  const still = new Still(model, canvas, signal);
  const areas = [];
  let lab, width, lastFrame, answered = 0, painting = Promise.resolve();

  const askForWholeFrame = () => outbox.tell((news) => (news.width = width));
  const onResize = () => {
    const pixels = Math.round(holder.getBoundingClientRect().width * devicePixelRatio);
    if (!pixels || pixels === width) return;
    width = pixels;
    askForWholeFrame();
    if (lab) return;
    lab = el.closest(".bp-lab");
    adoptLab(lab, model, outbox, signal);
    still.standIn();
  };
  const resizes = new ResizeObserver(onResize);
  resizes.observe(holder);
  signal.addEventListener("abort", () => resizes.disconnect());
  const watchDensity = () => {
    const onChange = () => (onResize(), watchDensity());
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true, signal });
  };
  watchDensity();

  const say = ([words, isError]) => {
    statusText.data = words; // a new node would make the browser check the style of the whole notebook
    status.classList.toggle("bp-error", isError);
    if (isError || status.role) status.role = isError ? "alert" : null;
  };

  const paint = (frame, buffers, images, arrivedAt) => {
    if (frame.shape) [canvas.height, canvas.width] = frame.shape;
    frame.patches.forEach((patch, n) => {
      paintPatch(canvas.getContext("2d"), tile, patch, buffers[2 * n], images[n]);
      images[n].close();
    });
    if (frame.whole) canvas.style.background = "";
    if (frame.patches.length && canvas.dataset.frame) still.renewSoon();
    if (frame.status) say(frame.status);
    if (frame.areas) {
      while (areas.length < frame.areas.length) areas.push(new Area(holder, areas.length, outbox));
      areas.forEach((area, n) => area.update(frame.areas[n]));
    }
    if (frame.answers?.[0] === outbox.page) answered = frame.answers[1];
    areas.forEach((area) => area.drawInk(answered));
    outbox.acknowledge(frame.frame, arrivedAt);
    const detail = {
      bytes: buffers.reduce((sum, buffer) => sum + buffer.byteLength, 0),
      fresh: frame.fresh, // false if it only sharpens what was there
      sharp: frame.sharp,
      current: answered === outbox.number && !outbox.news, // it shows all that the hand has done
    };
    Object.assign(canvas.dataset, { sharp: detail.sharp, frame: frame.frame });
    canvas.dispatchEvent(new CustomEvent("bp-frame", { bubbles: true, detail }));
  };

  const onFrame = (frame, buffers) => {
    const arrivedAt = performance.now();
    // A patch is of use only on top of all those before it.
    if (!frame.whole && frame.frame !== lastFrame + 1) {
      if (lastFrame !== undefined) askForWholeFrame();
      lastFrame = undefined;
      return;
    }
    lastFrame = frame.frame;
    const decoded = Promise.all(frame.patches.map((_, n) => createImageBitmap(new Blob([buffers[2 * n + 1]]))));
    inTurn(async () => paint(frame, buffers, await decoded, arrivedAt));
  };
  const inTurn = (job) => (painting = painting.then(job).catch(console.error));

  model.on("msg:custom", (message, buffers) => {
    if (message.frame) onFrame(message, buffers);
    else if (message.status) inTurn(() => say(message.status));
    else if (message.sent && message.sent === lastFrame) inTurn(() => outbox.acknowledge(lastFrame, performance.now()));
    else if (message.sent) width && askForWholeFrame();
    else if (lab) {
      const [index, words] = message.refusal;
      lab.querySelector(".bp-refusal")?.remove();
      add(lab.querySelector(`.bp-slider-${index}`), "div", "bp-refusal", { textContent: words, role: "alert" });
    }
  });
}

function upload(model, el) {
  const { mostBytes, piece, tooLarge, failed } = model.get("facts");
  const row = add(el, "div", "bp-upload mathjax_ignore");
  const button = add(row, "button", "jupyter-button widget-button", { textContent: model.get("description") });
  const chooser = add(row, "input", "", { type: "file", hidden: true });
  const progress = add(row, "progress", "", { hidden: true, ariaLabel: model.get("description") });
  const name = add(row, "span", "bp-file");
  const problem = add(row, "span", "bp-error", { hidden: true, role: "alert" });
  let job = null;

  const showName = () => (name.textContent = job?.file.name ?? model.get("file_name"));
  const end = (words, file) => {
    job = null;
    progress.hidden = true;
    Object.assign(problem, { hidden: !words, textContent: words?.replace("{name}", () => file.name) });
    showName();
  };
  const sendPiece = async (mine) => {
    const { file, id, next: start } = mine;
    if (start >= file.size && start > 0) return;
    mine.next += piece;
    const read = file.slice(start, start + piece).arrayBuffer();
    mine.sending = Promise.all([read, mine.sending]).then(
      ([bytes]) => job === mine && model.send({ upload: id, name: file.name, size: file.size, start }, undefined, [bytes]),
      () => job === mine && end(failed, file),
    );
  };

  button.onclick = () => chooser.click();
  chooser.onchange = () => {
    const [file] = chooser.files;
    chooser.value = ""; // so that the same file, once mended, can be chosen again
    if (!file) return;
    if (file.size > mostBytes) return end(tooLarge, file);
    end();
    job = { file, id: uniqueName(), next: 0 };
    Object.assign(progress, { hidden: false, max: file.size || 1, value: 0 });
    showName();
    for (let n = 0; n < 4; n++) sendPiece(job); // several under way, and one more for each that arrives
  };
  model.on("msg:custom", ({ upload: id, received }) => {
    if (id !== job?.id) return;
    if (received === null) return end(failed, job.file);
    progress.value = received;
    if (received === job.file.size) end();
    else sendPiece(job);
  });
  model.on("change:file_name", showName);
  showName();
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    ({ picture, upload })[model.get("part")](model, el, life.signal);
    return () => life.abort();
  },
};
