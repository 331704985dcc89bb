// The bar under the slides: back, forward, the list of sections, and the way out.

/** Adds the bar for `show` to the page. Gives its element, and a function that shows the place in the lesson. */
export function addBar(show, words) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (textContent, action) =>
    make("button", { textContent, title: words[action], ariaLabel: words[action], onclick: () => show.act(action) });
  const list = make("select", { title: words.section, ariaLabel: words.section });
  list.onchange = () => show.act("goToSection", Number(list.value));
  const count = make("output");
  const element = make("nav", { className: "bp-slides-bar", ariaLabel: words.slides, ariaBusy: false });
  const running = make("span", { className: "bp-slides-running", textContent: words.running });
  element.append(list, count, running, button("‹", "previous"), button("›", "next"), button("×", "leave"));
  document.body.append(element);

  const update = (sections, section, page, pages) => {
    const titled = [...sections.entries()].filter(([, { title }]) => title);
    const label = ({ title, level }) => "\u2003".repeat(Math.max(level - 2, 0)) + title.replace(/[`*$]/g, "");
    if (list.length !== titled.length) list.replaceChildren(...titled.map(([n, each]) => new Option(label(each), n)));
    list.value = titled.findLast(([n]) => n <= section)?.[0];
    count.value = pages > 1 ? `${page + 1} / ${pages}` : "";
    element.style.setProperty("--bp-done", (section + (page + 1) / pages) / sections.length);
  };
  return { element, update };
}
