// All the flow control. The page asks for every frame, and view.py answers each request with one. Times are in ms.

const FRAME_TIME = 50; // of the connection, for one frame in motion
const ENVELOPE = 2500; // bytes that Jupyter adds to an answer
const FIRST_SPEED = 1200; // bytes in a ms: enough for sharp frames, until the connection has shown otherwise
const SAMPLES = 9;
const TICK = 4; // the shortest interval that a browser keeps to
const SHORTEST_PACE = 8;
const MOST_UNDER_WAY = 5;
const PATIENCE = 3000;
// How long the lab must stand still before it is sharpened, does its slow work, and renews the notebook's picture.
const WAITS = { held: { sharpen: 300, rest: 1500, keep: Infinity }, free: { sharpen: 0, rest: 250, keep: 1000 } };

const remember = (samples, sample) => [...samples, sample].slice(-SAMPLES);

/** Returns a function that ends a wait and gives its length, less any stall of the page with which it ended. */
function stopwatch() {
  const began = performance.now();
  let [lastTick, freeUntil] = [began, began];
  const timer = setInterval(() => {
    const now = performance.now();
    if (now - lastTick < 2 * TICK) freeUntil = now;
    lastTick = now;
  }, TICK);
  return () => (clearInterval(timer), Math.min(performance.now(), freeUntil + TICK) - began);
}

class Link {
  page = uniqueName();
  number = 0; // of the last request
  toldIn = 0; // the number of the last request with a hand's events
  answered = 0;
  touches = 0;
  next = null; // the request that is being gathered
  underWay = new Map(); // from a request's number to when it left
  speeds = [FIRST_SPEED];
  roundTrips = [];
  pace = SHORTEST_PACE;
  sentAt = -Infinity;
  advancedAt = -Infinity;
  changedAt = -Infinity;

  /** `state` is the lab's, which this keeps up to date. `show` is given each frame, and its picture if it has one. */
  constructor(model, state, show) {
    Object.assign(this, { model, state, show });
  }

  /** A busy processor delays whole answers. Only a slow connection parts most pictures from the message before them. */
  get speed() {
    return [...this.speeds].sort((a, b) => a - b)[this.speeds.length >> 1];
  }

  /** Adds `fields` to the next request, and returns that request's number. */
  ask(fields = {}) {
    Object.assign((this.next ??= {}), fields);
    const number = this.number + 1;
    this.schedule();
    return number;
  }

  /** Asks for the whole state and a picture, `width` pixels wide. */
  askAfresh(width = this.width) {
    if ((this.width = width)) this.ask({ width });
  }

  /** Reports what a hand did. Moves that have to wait become one, and a drag keeps all its points. */
  tell(event, moving = false) {
    const events = this.next?.events ?? [];
    const last = events.at(-1);
    const isSameKind = last && last.control === event.control && last.area === event.area && last.kind === event.kind;
    if (isSameKind && event.kind === "drag") last.points.push(...event.points);
    else if (isSameKind && (event.control || event.kind === "hover")) Object.assign(last, event);
    else events.push(event);
    return (this.toldIn = this.ask({ events, moving }));
  }

  hold(isHeld) {
    if (this.isHeld && !isHeld) setTimeout(() => this.schedule()); // once the release itself has been told
    this.isHeld = isHeld;
  }

  /** When the requests under way count as lost. The wait doubles, because the kernel may only be running a cell. */
  get lostAt() {
    return this.sentAt + Math.max(PATIENCE, this.sentAt - Math.min(...this.underWay.values()));
  }

  /** What is wanted next, as [the time from which it is wanted, the request's fields]. */
  wanted(now) {
    const { framesPerSecond, sharp, hasty } = this.state;
    const waits = WAITS[this.isHeld ? "held" : "free"];
    const nextAdvance = framesPerSecond ? this.advancedAt + 1000 / framesPerSecond : Infinity;
    if (this.next) return [now, nextAdvance <= now + SHORTEST_PACE ? { ...this.next, advance: true } : this.next];
    if (nextAdvance < Infinity) return [nextAdvance, { advance: true }];
    if (this.underWay.size) return [this.lostAt, { width: this.width }];
    if (sharp === false) return [this.changedAt + waits.sharpen, { sharp: true }];
    if (hasty) return [this.changedAt + waits.rest, { rest: true, sharp: true }];
    return [this.isUnkept ? this.changedAt + waits.keep : Infinity, { keep: true }];
  }

  /** When the next request may leave: in step with the slower of the kernel and the connection, so none queues. */
  allowed() {
    if (!this.underWay.size) return -Infinity;
    const room = Math.min(2 + Math.floor(Math.min(...this.roundTrips) / this.pace), MOST_UNDER_WAY);
    return this.underWay.size < room ? this.sentAt + this.pace : this.lostAt;
  }

  schedule() {
    clearTimeout(this.timer);
    const now = performance.now();
    const [wantedAt, fields] = this.wanted(now);
    const wait = Math.max(wantedAt, this.allowed()) - now;
    if (this.isClosed || wait === Infinity) return;
    if (wait >= 1) this.timer = setTimeout(() => this.schedule(), wait);
    else this.send(fields, now);
  }

  send(fields, now) {
    const sharp = !this.isHeld && !this.state.framesPerSecond;
    const budget = this.speed * FRAME_TIME - ENVELOPE;
    this.model.send({ id: [this.page, ++this.number], touch: `${this.page} ${this.touches}`, sharp, budget, ...fields });
    this.underWay.set(this.number, (this.sentAt = now));
    if (fields.advance) this.advancedAt = now;
    if (fields.keep) this.isUnkept = false;
    this.next = null;
    this.schedule();
  }

  receive(message, [picture] = []) {
    if (!this.width) return; // a page that has not asked for the whole state can make no use of changes
    if (message.changed) this.ask();
    if (message.frame) {
      this.frame?.endWait?.(); // in case its picture was lost
      this.frame = { ...message, arrivedAt: performance.now(), endWait: message.box && stopwatch() };
      if (!message.box) this.take(this.frame);
    }
    if (message.picture && message.picture === this.frame?.frame) {
      const speed = (picture.byteLength + ENVELOPE / 4) / Math.max(this.frame.endWait(), 0.1);
      if (picture.byteLength > ENVELOPE) this.speeds = remember(this.speeds, speed); // a small one says nothing
      this.take(this.frame, picture);
    }
  }

  take(frame, picture) {
    const [page, number] = frame.answers;
    const work = 1000 * frame.seconds;
    if (page === this.page) {
      if (this.underWay.has(number)) {
        this.roundTrips = remember(this.roundTrips, frame.arrivedAt - this.underWay.get(number) - work);
      }
      this.underWay = new Map([...this.underWay].filter(([each]) => each > number));
      this.answered = number;
    }
    this.pace = Math.max(work, ((picture?.byteLength ?? 0) + ENVELOPE) / this.speed, SHORTEST_PACE);
    this.changedAt = performance.now();
    this.isUnkept ||= !!this.lastFrame && frame.moved;
    Object.assign(this.state, frame.changes);
    this.show(frame, picture);
    const hasMissedOne = this.lastFrame && frame.frame !== this.lastFrame + 1;
    this.lastFrame = frame.frame;
    if (hasMissedOne) this.askAfresh();
    this.schedule();
  }

  close() {
    this.isClosed = true;
  }
}
