// While a widget is live, hides the still picture and the note that page.py puts after it.
// Every front end shows a cell's outputs as siblings, in order. Nothing more is assumed about the page.

const EVERY = 200; // ms. No event tells of a later output's arrival, or of the kernel's end

/** The outputs of the still picture and the note. An element that holds a picture beside the note is a whole cell. */
function standIns(widget) {
  for (let output = widget; output; output = output.parentElement) {
    const still = output.nextElementSibling;
    const note = still?.nextElementSibling;
    if (note?.querySelector(".bp-asleep") && !note.querySelector("img")) return [still, note];
  }
  return [];
}

function render({ el }) {
  let hidden = [];
  const hide = (elements) => {
    for (const element of hidden) if (!elements.includes(element)) element.style.removeProperty("display");
    for (const element of (hidden = elements)) element.style.display = "none";
  };
  const look = () => {
    const widget = el.closest(".bp-live");
    // After a restart of the kernel, the controls would move and nothing would follow.
    if (widget) hide(widget.matches(".jupyter-widgets-disconnected") ? [widget] : standIns(widget));
  };
  const timer = setInterval(look, EVERY);
  const arrival = new ResizeObserver(look);
  arrival.observe(el);
  return () => (clearInterval(timer), arrival.disconnect(), hide([]));
}

export default { render };
