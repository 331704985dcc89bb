// The page's side of a lab: it lays the parts out, and paints frames. Every word that it shows comes from Python.

/** Follows touches, and keeps Jupyter's shortcuts from taking the keys that are pressed in `el`. */
function listenToHands(el, link, signal) {
  const onTouch = (event) => event.repeat || link.touches++;
  for (const type of ["pointerdown", "keydown"]) el.addEventListener(type, onTouch, { capture: true, signal });
  const onLift = () => link.hold(false);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, onLift, { capture: true, signal });
  const onKey = (key) => {
    const isForJupyter = key.ctrlKey || key.metaKey || key.altKey || (key.shiftKey && key.key === "Enter");
    if (el.contains(key.target)) key.target.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter);
  };
  addEventListener("keydown", onKey, { capture: true, signal }); // on the window, to come before Notebook 7
}

/** Asks for frames with as many pixels as the screen gives to `holder`. */
function followWidth(holder, link, signal) {
  const onResize = () => {
    const pixels = Math.round(holder.getBoundingClientRect().width * devicePixelRatio);
    if (pixels && pixels !== link.width) link.askAfresh(pixels);
  };
  const resizes = new ResizeObserver(onResize);
  resizes.observe(holder);
  signal.addEventListener("abort", () => resizes.disconnect());
  const watchDensity = () => {
    const onChange = () => (onResize(), watchDensity());
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true, signal });
  };
  watchDensity();
}

function render({ model, el }) {
  const { description, language, size, png, state: firstState } = model.get("facts");
  const state = structuredClone(firstState);
  const link = new Link(model, state, onFrame);
  const view = add(el, "div", "bp-view mathjax_ignore", { role: "group", ariaLabel: description, lang: language });
  const showControls = controlPanel(view, state, link);
  const holder = add(view, "div", "bp-picture");
  const canvas = add(holder, "canvas", "", { role: "img", ariaLabel: description });
  const status = add(view, "div", "bp-status");
  const statusText = status.appendChild(new Text());
  const hint = add(view, "div", "bp-hint");
  const areas = [];
  let painting = Promise.resolve();
  const inTurn = (job) => (painting = painting.then(job).catch(console.error));

  function say(words, isError = false) {
    statusText.data = words; // a new node would make the browser check the style of the whole notebook
    status.classList.toggle("bp-error", isError);
    if (isError || status.role) status.role = isError ? "alert" : null;
  }

  function onFrame({ frame, changes, box, moved }, picture) {
    const decoded = picture && createImageBitmap(new Blob([picture]));
    const { answered } = link;
    const { status: line, areas: areaFacts, sharp, shape } = state;
    showControls(answered);
    inTurn(async () => {
      const image = await decoded;
      if (image) {
        const [left, top, right, bottom] = box;
        if (canvas.width !== shape[1] || canvas.height !== shape[0]) [canvas.height, canvas.width] = shape;
        canvas.getContext("2d").drawImage(image, left, top, right - left, bottom - top);
        image.close();
      }
      say(...line);
      while (areas.length < areaFacts.length) areas.push(new Area(holder, hint, areas.length, link));
      areas.forEach((area, n) => (area.update(areaFacts[n]), area.drawInk(answered)));
      const detail = {
        bytes: picture?.byteLength ?? 0,
        fresh: moved || "status" in changes, // false if it only sharpens what was there
        sharp,
        current: answered >= link.toldIn, // it shows all that the hand has done
      };
      Object.assign(canvas.dataset, { sharp, frame });
      canvas.dispatchEvent(new CustomEvent("bp-frame", { bubbles: true, detail }));
    });
  }

  Object.assign(holder.style, { width: `${size[0]}px`, aspectRatio: size.join("/") });
  canvas.style.background = `url(data:image/png;base64,${png}) 0 0 / 100% 100%`;
  showControls(0);
  say(...state.status);

  const life = new AbortController();
  listenToHands(view, link, life.signal);
  followWidth(holder, link, life.signal);
  model.on("msg:custom", (message, buffers) => {
    if ("say" in message) inTurn(() => say(message.say));
    else link.receive(message, buffers);
  });
  return () => (life.abort(), link.close());
}

export default { render };
