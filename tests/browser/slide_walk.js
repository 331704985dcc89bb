// Keeps account of what the audience has seen. It asks the browser what is at each point, and knows nothing of pages.
() => {
  const cells = jupyterapp.shell.currentWidget.content.widgets;
  const WHOLE = "img, canvas, mjx-container, .cm-line, .cm-gap, button, select, .widget-slider";
  const unseen = new Map(); // for each line of text, picture and control: the parts of it that no slide has shown
  const [order, cut] = [[], []];
  let smallest = Infinity;

  function* things(node) {
    if (node instanceof Text) {
      const range = new Range();
      range.selectNode(node);
      if (node.data.trim()) yield [node, range.getClientRects()];
    } else if (node instanceof Element && node.checkVisibility({ visibilityProperty: true })) {
      if (node.matches(WHOLE)) yield [node, node.getClientRects()];
      else for (const child of node.childNodes) yield* things(child);
    }
  }

  async function settle() {
    const layout = () => cells.map(({ node }) => JSON.stringify(node.getBoundingClientRect())).join();
    for (let before; before !== layout(); ) {
      before = layout();
      await Promise.all([document.fonts.ready, ...[...document.querySelectorAll(".bp-shown img")].map((img) => img.decode())]);
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    }
  }

  window.audience = {
    async look() {
      await settle();
      const now = [];
      for (const [index, cell] of cells.entries()) {
        const isAt = (x, y) => cell.node.contains(document.elementFromPoint(x, y));
        for (const [node, boxes] of things(cell.node)) {
          if (!unseen.has(node)) unseen.set(node, new Set([...boxes].keys()));
          for (const [n, { left, top, right, bottom, width, height }] of [...boxes].entries()) {
            const corners = [isAt(left + 1, top + 3), isAt(right - 1, bottom - 3)];
            if (width < 3 || height < 7) unseen.get(node).delete(n);
            else if (corners.every(Boolean)) {
              unseen.get(node).delete(n);
              if (!order.includes(index)) order.push(index);
              smallest = Math.min(smallest, cell.node.getBoundingClientRect().width / cell.node.offsetWidth);
              now.push(`${index}:${Math.round(top)}:${boxes.length > 1 ? n : node.textContent}`);
            } else if (corners.some(Boolean)) cut.push(`cell ${index}: ${node.textContent || node.nodeName}`);
          }
        }
      }
      return now;
    },
    report() {
      const missed = [...unseen].filter(([node, parts]) => node.isConnected && (parts.size || node.matches?.(".cm-gap")));
      const closed = cells.flatMap(({ node }) => [...node.querySelectorAll(".jp-MarkdownOutput details:not([open])")]);
      return { order, cut, smallest, missed: [...missed.map(([node]) => node), ...closed].map((node) => node.textContent || node.nodeName) };
    },
  };
}
