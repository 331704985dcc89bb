// A lab's controls and buttons, as the browser's own elements. controls.py is the other side.
// Slid, typed, chosen or ticked, a value leaves by `report`, as text. It comes back in a frame's `values`.

const FOLD = "More controls"; // its name in lab.py

function labelled(box, label, tag, className, properties) {
  const id = uniqueName();
  add(box, "label", "", { htmlFor: id, textContent: label });
  return add(box, tag, className, { id, ...properties });
}

// Each kind fills `box`, and returns the function that shows a value from the kernel.
const KINDS = {
  menu(box, facts, report) {
    const select = labelled(box, facts.label, "select", "", { onchange: () => report(select.selectedIndex) });
    for (const option of facts.options) add(select, "option", "", { textContent: option });
    return ({ position }) => select.selectedIndex !== position && (select.selectedIndex = position);
  },

  checkbox(box, facts, report) {
    const tick = labelled(box, facts.label, "input", "", { type: "checkbox", onchange: () => report(+tick.checked) });
    box.prepend(tick);
    return ({ position }) => (tick.checked = !!position);
  },

  // A refused text stays in the field, marked, so that it can be mended. Escape brings back the one in use.
  text(box, facts, report) {
    const field = labelled(box, facts.label, "input", "", { type: "text", spellcheck: false, autocapitalize: "off" });
    let inUse;
    const mark = () => (field.ariaInvalid = field.value !== inUse);
    field.onchange = () => report(field.value);
    field.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) report(field.value); // JupyterLab cancels the key, so no change follows
      if (key === "Escape" && !isComposing) (field.value = inUse), mark();
    };
    return ({ text }) => {
      if (text !== inUse) field.value = inUse = text;
      mark();
    };
  },

  slider(box, facts, report, link) {
    const track = labelled(box, facts.label, "input", "bp-track", { type: "range" });
    const number = add(box, "input", "bp-number", { type: "text", ariaLabel: facts.label, autocomplete: "off" });
    let isEdited, inUse;
    const write = (text) => {
      track.ariaValueText = inUse = text;
      if (isEdited || number.value === text) return;
      number.value = text;
      if (number.matches(":focus")) number.select();
    };
    const finish = (shouldApply) => {
      if (isEdited && shouldApply) report(number.value);
      else if (isEdited) number.value = inUse;
      isEdited = false;
    };
    track.onpointerdown = () => link.hold(true);
    track.oninput = () => {
      const stop = facts.options[track.value];
      write(stop ? `${+stop}` : track.valueAsNumber.toFixed(facts.decimals).replace("-", "−"));
      report(stop ?? track.value, true);
    };
    // Until it is edited the number stays selected, so that what is typed replaces it.
    number.onfocus = () => isEdited || number.select();
    number.onmousedown = (event) => isEdited || (event.preventDefault(), number.focus(), number.select());
    number.oninput = () => (isEdited = true);
    number.onblur = () => finish(true);
    number.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      finish(event.key === "Enter");
      number.select();
    };
    return ({ position, text }) => {
      Object.assign(track, { min: facts.min, max: facts.max, step: facts.step, value: position });
      if (number.ariaLabel !== facts.label) box.firstChild.textContent = number.ariaLabel = facts.label;
      write(text);
    };
  },
};

/** Draws the controls and buttons of `state` in `parent`, and returns the function that brings them up to date. */
function controlPanel(parent, state, link) {
  const [inView, buttonRow, folded] = ["", "bp-buttons", "bp-folded"].map((name) => add(parent, "div", `bp-row ${name}`));
  const rowOf = (name, usual) => (state.folded.includes(name) ? folded : usual);
  const refusal = add(parent, "div", "bp-refusal", { role: "alert", hidden: true });
  folded.hidden = true;

  const fold = (box, facts, report) => {
    const button = add(box, "button", "bp-button", { textContent: facts.label });
    const show = ({ position }) => (button.ariaExpanded = !(folded.hidden = !position));
    button.onclick = () => report(+show({ position: folded.hidden }));
    return show;
  };
  const buttons = state.buttons.map(([key]) =>
    add(rowOf(key, buttonRow), "button", "bp-button", { onclick: () => link.tell({ button: key }) }),
  );
  const controls = state.controls.map(([name, facts]) => {
    const box = add(name === FOLD ? buttonRow : rowOf(name, inView), "div", `bp-control bp-${facts.kind}`);
    const control = { name, box, facts, reportedIn: 0 };
    const report = (text, moving) => (control.reportedIn = link.tell({ control: name, text: `${text}` }, moving));
    control.show = (name === FOLD ? fold : KINDS[facts.kind])(box, facts, report, link);
    box.dataset.name = name;
    return control;
  });

  return (answered) => {
    state.buttons.forEach(([, label, isPrimary, isHidden], n) => {
      if (buttons[n].textContent !== label) buttons[n].textContent = label;
      buttons[n].hidden = isHidden;
      buttons[n].classList.toggle("bp-primary", isPrimary);
    });
    controls.forEach((control, n) => {
      const { name, box, facts, show, reportedIn } = control;
      if (name === state.refusal[0] && refusal.parentElement !== box) box.append(refusal);
      const news = JSON.stringify([state.controls[n], state.values[name], reportedIn]);
      // An answer to an earlier move would pull the control from under the hand.
      if (answered < reportedIn || news === control.news) return;
      control.news = news;
      Object.assign(facts, state.controls[n][1]);
      box.hidden = facts.hidden;
      for (const field of box.querySelectorAll("input, select")) field.disabled = facts.disabled;
      show(state.values[name]);
    });
    refusal.hidden = !state.refusal.length;
    if (!refusal.hidden && refusal.textContent !== state.refusal[1]) refusal.textContent = state.refusal[1];
  };
}
