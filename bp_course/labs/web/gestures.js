// Mouse, finger, pen and keys in the picture. gestures.py is the other side.

const REACH = { mouse: 12, pen: 12, touch: 22 }; // CSS pixels
const CLICK = { mouse: 4, pen: 6, touch: 10 }; // CSS pixels that a click may wander
const KEY_STEP = { small: 0.02, large: 0.1 }; // of an axes
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function place(element, [x, y]) {
  Object.assign(element.style, { left: `${100 * x}%`, bottom: `${100 * y}%` });
}

/** One axes that takes gestures. Places are fractions of it, from its bottom left corner. */
class Area {
  cursor = [0.5, 0.5];
  chosen = 0; // the handle that the keys work on
  held = null;
  strokes = []; // ink that no frame shows yet

  constructor(parent, hint, index, link) {
    Object.assign(this, { index, link });
    this.element = add(parent, "div", "bp-area", { tabIndex: 0, role: "application" });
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
    on("focus", () => {
      if (!this.element.matches(":focus-visible")) return;
      hint.textContent = this.facts.hint;
      this.choose(this.chosen);
    });
    on("blur", () => (this.releaseKeys(), this.hover(null), (hint.textContent = "")));
  }

  update(facts) {
    this.element.hidden = !facts;
    if (!facts) return;
    this.facts = facts;
    const [, , width, height] = facts.box;
    place(this.element, facts.box);
    Object.assign(this.element.style, { width: `${100 * width}%`, height: `${100 * height}%` });
    this.element.ariaLabel = facts.hint;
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
    if (kind === "press" || kind === "release") this.link.hold(kind === "press");
    const number = this.link.tell({ ...gesture, points: [...points] }, kind === "drag" || kind === "release");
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
