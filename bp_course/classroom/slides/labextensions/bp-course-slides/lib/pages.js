// Divides a notebook into sections, and a section into pages. Lengths are in the notebook's pixels, before enlarging.

const HEADING = /^\s*(#{1,6}) +(.*)/;
const LAB = ".jp-OutputArea-child:has(.jupyter-widgets, .bp-asleep), .jp-OutputArea-child:has(+ * .bp-asleep)";
const READOUT = ".bp-lab > :has(.bp-picture) ~ *"; // such as the table under a forecast
// A page may end above any of these parts of a cell, at this cost. The last that matches counts. A page costs 1.
const CUTS = [
  [".jp-RenderedHTMLCommon > *, details > *", 0.5],
  [".jp-RenderedHTMLCommon li", 0.9],
  [`.jp-OutputArea-child, ${READOUT}`, 1.2],
  [".cm-line, tbody > tr", 3],
];
// A heading, or the words that lead to a formula or a list, stay with what follows. So do answers that are closed.
const JOINED = `:is(h1, h2, h3, h4, summary) + *, p + :is(ol, ul), p:has(> mjx-container[display]:only-child),
  details:not([open]), details:not([open]) *, summary, li:first-child, tr:first-child,
  .jupyter-widgets :not(${READOUT}, ${READOUT} tr)`;
// A question or an exercise ends its page, because what follows may give the answer away.
const ASKS = { markdown: /[?？][*\s]*$/, code: /^check\(/m };
const LINE_COST = 3; // of a cut in printed text
const SHRINK_COST = 45; // times the square of the fraction by which a page is too long

/** The `cells` as a list of {title, level, cells}. Each heading begins a section, and the title stands alone. */
export function sections(cells) {
  const found = [];
  let isBare = false; // the section so far is only a heading
  for (const cell of cells) {
    const source = cell.model.sharedModel.getSource();
    const [line, marks, title] = (cell.model.type === "markdown" && source.match(HEADING)) || [];
    const last = found.at(-1);
    if (!last || last.level === 1 || (title && !isBare)) found.push({ title, level: marks?.length, cells: [] });
    found.at(-1).cells.push(cell);
    isBare = line?.trim() === source.trim();
  }
  return found;
}

/** Where `element` lies in the `strip` of cells, however that is enlarged. */
export function measure(element, strip) {
  const [box, whole] = [element, strip].map((each) => each.getBoundingClientRect());
  const scale = whole.width / strip.offsetWidth;
  return { top: (box.top - whole.top) / scale, bottom: (box.bottom - whole.top) / scale, height: box.height / scale };
}

/** Each place {y, cost} where a page may begin or end, from the top of the `cells` to their bottom. */
function cuts(cells, strip) {
  const found = [];
  for (const { node, model } of cells) {
    const whole = measure(node, strip);
    // Code belongs with the words that introduce it, and a figure with those that say what to see in it.
    const isUnderFigure = node.previousElementSibling?.querySelector(".jp-RenderedImage");
    found.push({ y: whole.top, cost: model.type === "code" ? 0.3 : isUnderFigure ? 0.7 : 0 });
    const inside = new Map();
    for (const [parts, cost] of CUTS) {
      for (const part of node.querySelectorAll(parts)) {
        if (part.offsetHeight && !part.matches(JOINED)) inside.set(part, cost);
      }
    }
    const add = (y, cost) => y > whole.top + 20 && y < whole.bottom - 20 && found.push({ y, cost });
    for (const [part, cost] of inside) {
      const isFirstOfOutput = part.matches(".jp-OutputArea-output > :first-child");
      if (!isFirstOfOutput && !part.matches(LAB)) add(measure(part, strip).top, cost);
    }
    for (const text of node.querySelectorAll(".jp-RenderedText > pre:not(.jupyter-widgets *)")) {
      const { top, bottom } = measure(text, strip);
      const line = parseFloat(getComputedStyle(text).lineHeight);
      for (let y = top + 2 * line; y < bottom - 1.5 * line; y += line) add(y, LINE_COST);
    }
    if (ASKS[model.type]?.test(model.sharedModel.getSource())) found.push({ y: whole.bottom, cost: 0, isForced: true });
    // A lab has a page to itself, so that it stays where it is when it wakes or unfolds.
    const lab = [...node.querySelectorAll(LAB)].find((part) => part.offsetHeight);
    if (lab) found.push(...[measure(lab, strip).top, whole.bottom].map((y) => ({ y, cost: 0, isForced: true })));
  }
  found.push({ y: measure(cells.at(-1).node, strip).bottom, cost: 0 });
  const distinct = [];
  for (const cut of found.sort((a, b) => a.y - b.y)) {
    const last = distinct.at(-1);
    if (last && cut.y - last.y < 2) last.isForced ||= cut.isForced;
    else distinct.push(cut);
  }
  return distinct;
}

/**
 * The pages {top, bottom} of these `cells`: few, evenly filled, seldom longer than `room`, and cut where it hurts least.
 * If a page may begin at the height `kept`, one does.
 */
export function paginate(cells, strip, room, kept) {
  const places = cuts(cells, strip);
  const best = [{ cost: 0, pages: [] }];
  for (let end = 1; end < places.length; end++) {
    best[end] = { cost: Infinity };
    for (let start = end - 1; start >= 0; start--) {
      const page = { top: places[start].y, bottom: places[end].y };
      const excess = (page.bottom - page.top) / room - 1;
      const misfit = excess > 0 ? SHRINK_COST * excess ** 2 + 2 * excess : excess ** 2;
      const cost = best[start].cost + 1 + misfit + places[end].cost;
      if (cost < best[end].cost) best[end] = { cost, pages: [...best[start].pages, page] };
      if (places[start].isForced || Math.abs(page.top - kept) < 2) break;
    }
  }
  return places.length > 1 ? best.at(-1).pages : [{ top: 0, bottom: 1 }];
}
